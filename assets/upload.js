// Streams files to the server one at a time, then tells Dash their keys. Rows never enter Dash.
(() => {
  let queue = Promise.resolve();
  let cancellation = new AbortController();

  // Each page that takes files has a drop zone, whose other parts share a prefix.
  const zone = () => [...document.querySelectorAll(".dropzone")].find((z) => z.offsetParent);

  function send(file, owner, onProgress) {
    const limit = Number(document.querySelector(".dropzone").dataset.limit);
    if (file.size > limit) {
      const size = `${limit.toLocaleString("en")} bytes`;
      return { error: `${file.name} is over the limit of ${size}. Compress it, or export less.` };
    }
    return new Promise((resolve) => {
      const failed = { error: `${file.name} did not reach the server. Try again.` };
      const request = new XMLHttpRequest();
      request.open("PUT", `${window.rootunroot.prefix()}upload`);
      request.responseType = "json";
      request.setRequestHeader("X-File-Name", encodeURIComponent(file.name));
      request.setRequestHeader("X-Owner", owner);
      request.upload.onprogress = (event) => onProgress(event.loaded);
      request.onloadend = () => resolve(request.response ?? failed);
      cancellation.signal.addEventListener("abort", () => request.abort());
      request.send(file);
    });
  }

  async function upload(files, prefix) {
    const status = document.getElementById(`${prefix}uploading`);
    const [bar, label] = status.children;
    const total = files.reduce((sum, file) => sum + file.size, 0) || 1;
    const owner = JSON.parse(sessionStorage.dataset ?? "{}")?.owner || sessionStorage.owner || "";
    const batch = { owner, tables: [], errors: [], at: Date.now() };
    let sent = 0;
    cancellation = new AbortController();
    bar.value = 0;
    status.hidden = false;
    for (const [index, file] of files.entries()) {
      label.textContent = `Loading ${index + 1} of ${files.length}`;
      const answer = await send(file, batch.owner, (bytes) => {
        bar.value = (sent + bytes) / total;
        if (sent + bytes >= total) bar.removeAttribute("value"); // The server is still converting.
      });
      if (cancellation.signal.aborted) {
        status.hidden = true;
        return;
      }
      sent += file.size;
      if (answer.error) {
        const { error } = answer; // Of several files, the user must learn which one failed.
        batch.errors.push(error.includes(file.name) ? error : `${file.name}: ${error}`);
      } else {
        batch.owner = sessionStorage.owner = answer.owner;
        batch.tables.push(answer.table);
      }
    }
    // A batch that overtook the one before would be added to the data set without it.
    while (!document.getElementById(`${prefix}reading`).hidden) await pause();
    status.hidden = true;
    dash_clientside.set_props(`${prefix}uploaded`, { data: batch });
    await pause();
  }

  const pause = () => new Promise((resolve) => setTimeout(resolve, 100));

  function enqueue(fileList) {
    const files = [...fileList];
    if (!files.length) return;
    const prefix = zone()?.dataset.prefix;
    // Pages without a drop zone use Explore's data, so that is where the files go.
    if (prefix === undefined) document.getElementById("link-Explore").click();
    queue = queue.then(() => upload(files, prefix ?? ""));
  }

  document.addEventListener("click", (event) => {
    if (event.target.closest(".dropzone")) document.getElementById("file-input").click();
    if (event.target.closest("[id$=cancel-upload]")) cancellation.abort();
  });
  document.addEventListener("paste", (event) => {
    if (event.target.closest?.("input, textarea")) return;
    const text = event.clipboardData.getData("text/plain");
    // Cells copied from a spreadsheet come with a picture of themselves, so text goes first.
    enqueue(text.trim() ? [new File([text], "pasted text")] : event.clipboardData.files);
  });
  document.addEventListener("change", (event) => {
    if (event.target.id !== "file-input") return;
    enqueue(event.target.files);
    event.target.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") enqueue(event.dataTransfer.files);
    });
  }
})();
