// The page's tabs, its keys, and its address, which can be kept to return to a sentence.

const browser = new Browser((state) => byId("sentences").hidden || remember(state));

let pendingAddress;

/** After a pause, since browsers refuse to change the address as often as a held key repeats. */
function remember(state) {
  if (location.protocol === "data:") return; // Inside Snakemake's report, the page is its own address.
  clearTimeout(pendingAddress);
  pendingAddress = setTimeout(() => history.replaceState(null, "", `#${state}`), 200);
}

function showTab(name) {
  for (const button of document.querySelectorAll("[data-tab]")) {
    const isShown = button.dataset.tab === name;
    button.setAttribute("aria-current", isShown);
    byId(button.dataset.tab).hidden = !isShown;
  }
}

async function browse(state) {
  showTab("sentences");
  byId("list").focus({ preventScroll: true });
  await browser.open(state);
}

function followAddress() {
  const address = location.hash.slice(1);
  const state = new URLSearchParams(address);
  const has = (tab) => document.querySelector(`[data-tab=${tab}]`);
  if (state.has("view") && has("sentences")) browse(state);
  else showTab(address === "figures" && has("figures") ? "figures" : "tables");
}

document.addEventListener("click", ({ target }) => {
  const { tab, link, table } = target.closest("button")?.dataset ?? {};
  if (link) browse(new URLSearchParams(link));
  else if (table) byId(`table-${table}`).focus();
  else if (tab === "sentences") browse(browser.state);
  else if (tab) {
    showTab(tab);
    remember(tab);
  }
});

document.addEventListener("keydown", (event) => {
  if (byId("sentences").hidden || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = browser.action(event);
  if (action) {
    event.preventDefault();
    action();
  }
});

addEventListener("hashchange", followAddress);
followAddress();
