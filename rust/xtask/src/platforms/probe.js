// Compiles the web library that is named, as a browser would, and checks that it is one that Godot can link.
const assert = require("node:assert");
const [path, threads] = process.argv.slice(2);
const library = new WebAssembly.Module(require("node:fs").readFileSync(path));
const imports = WebAssembly.Module.imports(library);
const exported = WebAssembly.Module.exports(library).map((it) => it.name);

assert(WebAssembly.Module.customSections(library, "dylink.0").length, "it is no side module");
assert(exported.includes("gdext_rust_init"), "it has no entry point");
assert(!imports.some((it) => it.kind === "tag" || it.name.startsWith("invoke_")), "it needs exceptions");

// Linking fails if it wants shared memory and is given none, or the reverse.
const standIns = {
  function: () => () => 0,
  memory: () => new WebAssembly.Memory({ initial: 1024, maximum: 32768, shared: Boolean(threads) }),
  table: () => new WebAssembly.Table({ initial: 1 << 18, element: "anyfunc" }),
  global: (name) => new WebAssembly.Global({ value: "i32", mutable: !/^__(memory|table)_base$/.test(name) }),
};
const given = {};
for (const { module, name, kind } of imports) {
  (given[module] ??= {})[name] = standIns[kind](name);
}
new WebAssembly.Instance(library, given);
