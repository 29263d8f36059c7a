// Unpacking, printing, and the overview's sorting and search.
const ROWS_AT_FIRST = 100;

async function unpack(holder) {
  const packed = new Blob([bytesOf(holder.dataset.packed)]).stream();
  const html = await new Response(packed.pipeThrough(new DecompressionStream("deflate"))).text();
  if (holder.isConnected) holder.outerHTML = html; // escaped when the report was made
}

async function openSpeaker(id) {
  const holder = document.getElementById(id);
  if (holder?.dataset.packed) await unpack(holder);
  return document.getElementById(id);
}

async function followLink() {
  const section = await openSpeaker(location.hash.slice(1));
  if (!section) return;
  section.hidden = false;
  section.scrollIntoView();
}

async function showMore(button) {
  const before = button.previousElementSibling;
  await unpack(button);
  before.nextElementSibling?.querySelector("button")?.focus();
}

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

async function printSpeaker(section) {
  await Promise.all([...section.querySelectorAll("[data-packed]")].map(unpack));
  section.classList.add("chosen");
  document.body.classList.add("one-speaker");
  addEventListener("afterprint", () => {
    section.classList.remove("chosen");
    document.body.classList.remove("one-speaker");
  }, { once: true });
  print();
}

function setUpOverview(overview) {
  const body = overview.querySelector("#speakers tbody");
  const headings = [...overview.querySelectorAll("#speakers thead th")];
  const [filter, allRows] = ["filter", "all-rows"].map((id) => document.getElementById(id));
  const alphabet = new Intl.Collator(undefined, { numeric: true });
  const rows = [...body.rows].map((element) => ({
    element,
    id: element.querySelector("a").hash.slice(1),
    cells: [...element.cells].map((cell) => cell.dataset.value ?? cell.textContent.trim()),
  }));
  let most = ROWS_AT_FIRST;

  function matching() {
    const wanted = plain(filter.value.trim());
    const texts = (row) => row.cells.filter((_, n) => !headings[n].matches(".number"));
    return rows.filter((row) => texts(row).some((text) => plain(text).includes(wanted)));
  }

  function draw(count = most) {
    const found = matching();
    body.replaceChildren();
    for (const row of found.slice(0, count)) body.append(row.element);
    allRows.hidden = found.length <= count;
    allRows.textContent = `Show all ${found.length.toLocaleString("en")} speakers`;
  }

  // What is not found is not printed either.
  function search() {
    const found = new Set(matching().map((row) => row.id));
    for (const section of document.querySelectorAll(".speaker")) {
      section.hidden = !found.has(section.id);
    }
    document.body.classList.toggle("searching", found.size < rows.length);
    document.getElementById("no-match").textContent =
      found.size ? "" : `No speaker matches “${filter.value.trim()}”.`;
    draw();
  }

  function sortBy(heading) {
    const column = headings.indexOf(heading);
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const compare = heading.matches(".number") ? (a, b) => a - b : alphabet.compare;
    rows.sort(({ cells: { [column]: a } }, { cells: { [column]: b } }) =>
      a && b ? sign * compare(a, b) : !a - !b); // empty cells go last either way
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    draw();
  }

  for (const heading of headings) heading.onclick = () => sortBy(heading);
  filter.oninput = search;
  allRows.onclick = () => {
    draw((most = Infinity));
    body.rows[ROWS_AT_FIRST].querySelector("a").focus();
  };
  document.getElementById("all-speakers")?.addEventListener("click", async () => {
    const ids = [...body.querySelectorAll("a")].map((link) => link.hash.slice(1));
    await Promise.all(ids.map(openSpeaker));
    document.getElementById(ids[0])?.scrollIntoView();
  });
  addEventListener("beforeprint", () => document.body.matches(".one-speaker") || draw(Infinity));
  addEventListener("afterprint", () => draw());
  draw();
  body.classList.remove("capped");
}

addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.start) play(button);
  else if (button?.dataset.packed) showMore(button);
  else if (button?.matches(".print")) printSpeaker(button.closest("section"));
  else if (target.id !== "message") say(""); // its command may be copied
});
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll(".speaker details:not([open])");
  for (const details of closed) details.open = true;
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
});
addEventListener("hashchange", followLink);
if (document.getElementById("overview")) setUpOverview(document.getElementById("overview"));
followLink();
