// The search dialog. "/" or Ctrl+K opens it, and so does the theme's own search field.
(() => {
  const root = new URL("..", document.currentScript.src);
  const dialog = document.createElement("dialog");
  dialog.className = "doxproof-search";
  dialog.setAttribute("aria-label", "Search");
  dialog.innerHTML = `
    <form method="dialog">
      <input role="combobox" aria-label="Search" aria-controls="doxproof-results"
        aria-expanded="false" aria-autocomplete="list" placeholder="Search for a name or a task"
        autocomplete="off" autocapitalize="off" spellcheck="false" enterkeyhint="go" autofocus>
      <button type="button" aria-label="Esc: close">Esc</button>
    </form>
    <div id="doxproof-results" role="listbox" aria-label="Results"></div>
    <p role="status"></p>`;
  const [input, list, status] = ["input", "div", "p"].map((tag) => dialog.querySelector(tag));
  const LANGUAGES = { c: "C ", cpp: "C++ ", py: "Python " };
  let ranking;

  // Scripts, unlike fetch, also load in a site that is opened from the disk.
  const load = (path) =>
    new Promise((onload, onerror) => {
      const script = Object.assign(document.createElement("script"), { onload, onerror });
      script.src = new URL(path, root);
      document.head.append(script);
    });

  async function loadRanking() {
    // Sphinx's search page has both of these already.
    if (typeof Search === "undefined") {
      window.Search = { setIndex: (index) => (Search._index = index) };
    }
    await Promise.all([
      load("searchsymbols.js"),
      Search._index || load("searchindex.js"),
      typeof Stemmer === "undefined" && load("_static/language_data.js"),
    ]);
    const stemmer = new Stemmer();
    const stem = (word) => stemmer.stemWord(word);
    return new DoxproofRanking(window.doxproofSymbols, Search._index, stem, new Set(stopwords));
  }

  function option(result, n) {
    const link = document.createElement("a");
    Object.assign(link, { href: new URL(`./${result.address}`, root), id: `doxproof-result-${n}` });
    Object.assign(link, { role: "option", tabIndex: -1 });
    const count = result.overloads > 1 ? `, ${result.overloads} overloads` : "";
    const kind = (LANGUAGES[result.domain] ?? "") + result.type + count;
    const name = result.domain ? "code" : "strong";
    for (const [tag, text] of [
      [name, result.name],
      ["small", kind],
      ["span", result.summary],
    ]) {
      link.appendChild(document.createElement(tag)).textContent = text;
    }
    return link;
  }

  function select(n) {
    [...list.children].forEach((link, at) => link.setAttribute("aria-selected", at === n));
    input.setAttribute("aria-activedescendant", list.children[n]?.id ?? "");
    list.children[n]?.scrollIntoView({ block: "nearest" });
  }

  async function answer() {
    let ready;
    try {
      ready = await (ranking ??= loadRanking());
    } catch {
      ranking = undefined;
      status.textContent = "The search index could not be loaded.";
      return;
    }
    const query = input.value.trim();
    const results = query ? ready.search(query) : [];
    list.replaceChildren(...results.map(option));
    input.setAttribute("aria-expanded", results.length > 0);
    const count = results.length ? `${results.length} shown` : "Nothing found";
    status.textContent = query ? count : "↑ ↓ to choose, Enter to open";
    select(0);
  }

  function open(query = input.value) {
    if (!dialog.isConnected) document.body.append(dialog);
    // Some themes have their search field in a dialog of their own.
    document.querySelectorAll("dialog[open]").forEach((other) => other.close());
    input.value = query;
    dialog.showModal();
    if (!ranking) status.textContent = "Loading…";
    answer();
  }

  const selected = () => [...list.children].findIndex((link) => link.ariaSelected === "true");
  const isField = (element) => element.matches?.("form[action] input[name=q]");

  input.addEventListener("input", answer);
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.isComposing) return;
    event.preventDefault();
    select((selected() + step + list.children.length) % list.children.length);
  });
  dialog.querySelector("form").addEventListener("submit", async (event) => {
    event.preventDefault();
    // Enter can come before the index has.
    if (!list.children.length) await answer();
    list.children[selected()]?.click();
  });
  dialog.addEventListener("click", (event) => {
    if (event.target === dialog || event.target.closest("a, button")) dialog.close();
  });
  document.addEventListener("click", (event) => isField(event.target) && open());
  document.addEventListener("input", (event) => {
    if (!isField(event.target) || event.isComposing) return;
    open(event.target.value);
    event.target.value = "";
  });
  // In the capturing phase, to come before Sphinx's and the theme's own shortcuts.
  window.addEventListener(
    "keydown",
    (event) => {
      const { target } = event;
      const takesText = target.isContentEditable || target.matches?.("input, textarea, select");
      // Our own field keeps the focus for a moment after the dialog has closed.
      const isTyping = target === input ? dialog.open : takesText;
      const isCommand = event.ctrlKey || event.metaKey;
      if (isCommand ? event.key !== "k" : event.key !== "/" || isTyping) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      open();
      input.select();
    },
    true,
  );

  // On a narrow screen furo's search field is hidden in the menu.
  const button = document.createElement("button");
  Object.assign(button, { className: "doxproof-search-button", ariaLabel: "Search" });
  button.addEventListener("click", () => open());
  document.querySelector(".mobile-header .header-right")?.prepend(button);

  const asked = new URLSearchParams(location.search).get("doxproof-search");
  if (asked) open(asked);
})();
