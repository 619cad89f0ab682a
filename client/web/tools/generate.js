// Writes src/generated, the TypeScript form of the protocol's messages.
// Usage: node tools/generate.js [PROTO_FOLDER]. PROTOC names a protoc that is not on the PATH.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import process from "node:process";

const options = [
  "forceLong=bigint",
  "oneof=unions-value",
  "importSuffix=.js",
  "enumsAsLiterals=true",
  "unrecognizedEnum=false",
  "exportCommonSymbols=false",
  "outputJsonMethods=false",
];
const plugin = `node_modules/.bin/protoc-gen-ts_proto${process.platform === "win32" ? ".cmd" : ""}`;

mkdirSync("src/generated", { recursive: true });
execFileSync(
  process.env["PROTOC"] ?? "protoc",
  [
    `--plugin=protoc-gen-ts_proto=${plugin}`,
    `--ts_proto_opt=${options.join(",")}`,
    "--ts_proto_out=src/generated",
    `--proto_path=${process.argv[2] ?? "../../proto"}`,
    "tickwire/v1/session.proto",
    "tickwire/v1/inspection.proto",
  ],
  { stdio: "inherit" },
);
