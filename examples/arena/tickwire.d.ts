// For the type checker: the page in web/ imports the library from here, where a server has it.
export * from "tickwire";
