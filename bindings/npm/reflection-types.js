// Writes the TypeScript types of reflection from its JSON schema: reflection-types.js SCHEMA OUTPUT
import { readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

const [schemaPath, output] = process.argv.slice(2);
const schema = { ...JSON.parse(readFileSync(schemaPath, "utf8")), title: "Reflection" };
writeFileSync(output, await compile(schema, "Reflection", { additionalProperties: false }));
