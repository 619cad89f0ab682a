export const bow = "→\n";
