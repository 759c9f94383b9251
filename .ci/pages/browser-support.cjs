// Names each feature of the web platform that a script or style sheet uses and the oldest supported browsers
// lack, by MDN's compatibility data. ESLint does the same for the JavaScript language itself.
//
//   node browser-support.cjs FILE...

const fs = require("node:fs");
const path = require("node:path");
/** @type {any} */
const mdn = require("@mdn/browser-compat-data");
const csstree = require("css-tree");
const ts = require("typescript");

const OLDEST = { chrome: 80, safari: 14, safari_ios: 14 };

// The scripts ask whether these exist, or work as well without them.
const OPTIONAL_APIS = /^(Navigator\.(wakeLock|vibrate|userActivation)|WakeLock|UserActivation|AudioContext|Window\.AudioContext)/;
// A browser that ignores these loses only a nicety.
const OPTIONAL_STYLES = new Set(["accent-color", "color-scheme", "cursor", "overscroll-behavior", "scroll-margin", "scrollbar-width", "-webkit-tap-highlight-color"]);

/**
 * The first of the oldest browsers that lacks a feature, if any does.
 * @param {any} feature A node of MDN's data.
 */
function lackedBy(feature, prefixes = [""]) {
  const support = feature?.__compat?.support;
  const supports = (oldest) => (entry) =>
    entry.version_added && !entry.flags && !entry.alternative_name && prefixes.includes(entry.prefix ?? "") &&
    parseFloat(entry.version_added.replace("≤", "")) <= oldest;
  const lacking = support && Object.entries(OLDEST).find(([browser, oldest]) => ![support[browser]].flat().some(supports(oldest)));
  return lacking?.join(" ");
}

/**
 * @param {any} tree
 * @param {string} name
 * @returns {any[]}
 */
const findAll = (tree, name) =>
  Object.entries(tree).flatMap(([key, branch]) => (key === "__compat" ? [] : key === name ? [branch] : findAll(branch, name)));

/** @param {string} file */
function styleProblems(file) {
  const problems = [];
  const report = (node, what, browser) => browser && problems.push(`${file}:${node.loc.start.line}: ${browser} lacks ${what}`);
  const sheet = csstree.parse(fs.readFileSync(file, "utf8"), { positions: true, parseCustomProperty: true });
  csstree.walk(sheet, function (node) {
    if (node.type === "Atrule" && node.name === "supports") return this.skip;
    if (node.type === "Atrule") report(node, `@${node.name}`, lackedBy(mdn.css["at-rules"][node.name]));
    if (node.type === "NestingSelector" || (node.type === "Rule" && this.rule)) report(node, "nesting", lackedBy(mdn.css.selectors.nesting));
    if (node.type === "FeatureRange") report(node, "ranges in a query", lackedBy(mdn.css["at-rules"].media.range_syntax));
    if (node.type === "PseudoClassSelector" || node.type === "PseudoElementSelector") {
      // Without :focus-visible a browser draws its own ring.
      if (node.name !== "focus-visible") report(node, `:${node.name}`, lackedBy(mdn.css.selectors[node.name]));
    }
    if (node.type === "Function") {
      const lacking = findAll(mdn.css.types, node.name).map((feature) => lackedBy(feature));
      report(node, `${node.name}()`, lacking.every(Boolean) && lacking[0]);
    }
    if (node.type === "Dimension" && /^([dsl]v|cq|r?lh$)/.test(node.unit)) report(node, `the unit ${node.unit}`, "chrome 80");
    if (node.type === "Declaration") for (const [what, browser] of declarationProblems(node, this.block)) report(node, what, browser);
    return undefined;
  });
  return problems;
}

/**
 * @param {import("css-tree").Declaration} declaration
 * @param {import("css-tree").Block | null} block
 */
function declarationProblems({ property, value }, block) {
  const feature = mdn.css.properties[property];
  if (!feature || OPTIONAL_STYLES.has(property)) return [];
  const beside = block ? csstree.generate(block) : "";
  const isGrid = /display:(inline-)?grid/.test(beside);
  // Whether a gap is a flex box's can be told only from its own rule, so that rule must say that it is a grid.
  if (/^(row-|column-)?gap$/.test(property)) return isGrid ? [] : [["gap outside a grid", lackedBy(feature.flex_context)]];
  const prefixes = beside.includes(`-webkit-${property}:`) ? ["", "-webkit-"] : [""];
  const keywords = csstree.findAll(value, (node) => node.type === "Identifier").map((node) => csstree.generate(node));
  // MDN's data for these two is that of a flex box. Grids have always had them.
  if (isGrid && /^(align|justify)-/.test(property) && ["start", "end"].includes(keywords[0])) return [];
  return [[property, lackedBy(feature, prefixes)], ...keywords.map((word) => [`${property}: ${word}`, lackedBy(feature[word], prefixes)])];
}

/** @param {string[]} files */
function scriptProblems(files) {
  const { config } = ts.readConfigFile(path.join(__dirname, "tsconfig.json"), ts.sys.readFile);
  const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, __dirname);
  const program = ts.createProgram([...files, ...fileNames.filter((name) => name.endsWith(".d.ts"))], options);
  const checker = program.getTypeChecker();
  const problems = [];
  for (const file of files) {
    const source = /** @type {ts.SourceFile} */ (program.getSourceFile(file));
    const visit = (node) => {
      for (const [name, feature] of featuresUsedBy(node, checker)) {
        const browser = !OPTIONAL_APIS.test(name) && lackedBy(feature);
        if (browser) problems.push(`${file}:${source.getLineAndCharacterOfPosition(node.getStart()).line + 1}: ${browser} lacks ${name}`);
      }
      ts.forEachChild(node, visit);
    };
    visit(source);
  }
  return problems;
}

/**
 * @param {ts.Node} node
 * @param {ts.TypeChecker} checker
 * @returns {[string, any][]}
 */
function featuresUsedBy(node, checker) {
  const declaration = ts.isIdentifier(node) && checker.getSymbolAtLocation(node)?.declarations?.[0];
  if (!declaration || !/lib\.[\w.]+\.d\.ts$/.test(declaration.getSourceFile().fileName)) return [];
  const { parent, text } = node;
  if (!ts.isPropertyAccessExpression(parent) || parent.name !== node) return [[text, mdn.api[text] ?? mdn.api.Window[text]]];
  const type = checker.getTypeAtLocation(parent.expression).getNonNullableType();
  const owners = (type.isIntersection() ? type.types : [type]).flatMap(ancestry);
  return owners.map((owner) => [`${owner}.${text}`, owner === "Intl" ? mdn.javascript.builtins.Intl[text] : mdn.api[owner]?.[text]]);
}

/**
 * @param {ts.Type} type
 * @returns {string[]}
 */
const ancestry = (type) => [type.getSymbol()?.name ?? "", ...(type.getBaseTypes() ?? []).flatMap(ancestry)];

const files = process.argv.slice(2);
const isStyle = (file) => file.endsWith(".css");
const problems = [...files.filter(isStyle).flatMap(styleProblems), ...scriptProblems(files.filter((file) => !isStyle(file)))];
for (const problem of problems) console.error(problem);
process.exitCode = problems.length ? 1 : 0;
