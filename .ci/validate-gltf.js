// Fails if Khronos's validator has an error or a warning for any of the files that are named.
const { readFileSync } = require("fs");
const { validateBytes } = require("gltf-validator");

const WARNING = 1;
// Importers work out the tangents, by the method that normal maps are baked for.
const ignoredIssues = ["MESH_PRIMITIVE_GENERATED_TANGENT_SPACE"];

async function main() {
  for (const file of process.argv.slice(2)) {
    const { issues } = await validateBytes(readFileSync(file), { ignoredIssues });
    const faults = issues.messages.filter((it) => it.severity <= WARNING);
    faults.slice(0, 5).forEach((it) => console.error(`error: ${file}: ${it.pointer}: ${it.message}`));
    if (faults.length > 0) process.exitCode = 1;
    else console.log(`ok: ${file} is valid`);
  }
}

main();
