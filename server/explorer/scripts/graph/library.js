// Loads Cytoscape.js. Its makers' Python package holds it as one webpack chunk: a table of CommonJS modules.

const CHUNKS = "webpackChunkjupyter_cytoscape";
const MAIN_MODULE = 9058;
// Finding this id, the library does not add an inline style sheet, which the Content-Security-Policy forbids.
const STYLE_SHEET_ID = "__________cytoscape_stylesheet";

let loading;

export function loadCytoscape() {
  loading ??= import("../../cytoscape.js").then(() => {
    document.head.append(Object.assign(document.createElement("meta"), { id: STYLE_SHEET_ID }));
    const [[, factories]] = globalThis[CHUNKS];
    const modules = {};
    const require = (id) => {
      if (!modules[id]) {
        const module = (modules[id] = { exports: {} });
        factories[id].call(module.exports, module, module.exports, require);
      }
      return modules[id].exports;
    };
    return require(MAIN_MODULE);
  });
  return loading;
}
