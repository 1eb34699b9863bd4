// The version switcher. It reads versions.json when a page loads, so old versions list new ones.
(async () => {
  const script = document.currentScript;
  const current = script.dataset.version;
  const site = new URL("..", script.src);
  const root = new URL("..", site);
  const response = await fetch(new URL("versions.json", root), { cache: "no-cache" });
  if (!response.ok) return;

  const select = document.createElement("select");
  select.setAttribute("aria-label", "Version");
  for (const entry of await response.json()) {
    const name = (entry.name ?? entry.version) + (entry.preferred ? " (latest)" : "");
    select.add(new Option(name, entry.version, false, entry.version === current));
  }
  select.addEventListener("change", async () => {
    const home = new URL(`${encodeURIComponent(select.value)}/`, root);
    const page = new URL(`./${location.pathname.slice(site.pathname.length)}`, home);
    const exists = (await fetch(page, { method: "HEAD" })).ok;
    location.href = exists ? page + location.hash : home;
  });

  const box = document.createElement("label");
  box.className = "doxproof-versions";
  box.append("Version ", select);
  const brand = document.querySelector(".sidebar-brand");
  if (brand) {
    brand.after(box);
  } else {
    box.classList.add("doxproof-floating");
    document.body.append(box);
  }
})();
