// As an MCP App: the tabs come with a tool's result, and the host calls tools for us.
const TABS = "umlbot/tabs", HEIGHT = 560;
const waiting = new Map();
let host = {};

const send = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

function ask(method, params) {
  const id = waiting.size + 1;
  send({ id, method, params });
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}

const followHost = ({ theme } = {}) => theme && setDark(theme === "dark");
const saidIn = ({ content }) => content.find(({ type }) => type === "text")?.text;

addEventListener("message", ({ source, data }) => {
  if (source !== parent || data?.jsonrpc !== "2.0") return;
  const { id, method, params, result, error } = data;
  if (!method) waiting.get(id)?.[error ? "reject" : "resolve"](error ?? result);
  else if (id !== undefined) {
    const isKnown = ["ping", "ui/resource-teardown"].includes(method);
    send(isKnown ? { id, result: {} } : { id, error: { code: -32601, message: "Method not found" } });
  } else if (method === "ui/notifications/host-context-changed") followHost(params);
  else if (method === "ui/notifications/tool-result") {
    showTabs(params._meta?.[TABS] ?? [{ ...NOTHING, error: saidIn(params) }]);
  }
});

async function drawAgain(own, changes) {
  const result = await ask("tools/call", { name: "generate_uml", arguments: { ...own.again, ...changes } });
  if (result.isError) throw new Error(saidIn(result));
  return result;
}

async function inTheme(theme, own = tab) {
  const [drawn] = (await drawAgain(own, { theme }))._meta[TABS];
  isDark = drawn.dark;
  showTabs(tabs.map((each) => (each === own ? drawn : each)), tabs.indexOf(own));
}

async function download(format) {
  const { content } = await drawAgain(tab, { output_format: format });
  const asFile = (block) => block.type === "image"
    ? { type: "resource", resource: { uri: `uml://result/diagram.${format}`, mimeType: block.mimeType, blob: block.data } }
    : block;
  // A file with annotations stands in for a link, and was not asked for.
  const contents = content.map(asFile).filter(({ type, annotations }) => type === "resource" && !annotations);
  await ask("ui/download-file", { contents });
}

const telling = (work) => work.catch(({ message }) => tell([element("p", message)], [], []));

function choice(label, options, act) {
  const menu = Object.assign(document.createElement("select"), { ariaLabel: label });
  menu.append(new Option(label, ""), ...options.map((option) => new Option(option)));
  menu.onchange = () => menu.value && telling(act(menu.value)).then(() => (menu.value = ""));
  return menu;
}

const again = Object.assign(document.createElement("div"), { id: "again" });
document.querySelector("header").append(again);
document.addEventListener("tab", () => {
  const canDraw = host.serverTools && tab.again;
  const opener = ([name, url]) => element("button", `${name} ↗`, () => telling(ask("ui/open-link", { url })));
  again.replaceChildren(
    ...(canDraw && tab.themes.length ? [choice("Theme", ["default", ...tab.themes], inTheme)] : []),
    ...(canDraw && host.downloadFile ? [choice("Download", tab.formats, download)] : []),
    ...(host.openLinks ? Object.entries(tab.links ?? {}).map(opener) : []),
  );
  look(view);
});

ask("ui/initialize", {
  protocolVersion: "2026-01-26", appInfo: { name: "umlbot", version: "1" }, appCapabilities: {},
}).then(({ hostCapabilities, hostContext }) => {
  host = hostCapabilities;
  followHost(hostContext);
  send({ method: "ui/notifications/initialized" });
  send({ method: "ui/notifications/size-changed", params: { height: HEIGHT } });
});
