// "Copy as Python": copy the lines and show them. Plain HTTP and some browsers allow no copying.
(() => {
  const part = (name) => document.getElementById(`script-${name}`);

  async function showScript(text) {
    part("text").textContent = text;
    part("dialog").showModal();
    try {
      await navigator.clipboard.writeText(text);
      part("note").textContent = "Copied. Run it in the folder that holds your files.";
    } catch {
      getSelection().selectAllChildren(part("text"));
      part("note").textContent = "Copy these lines, and run them in the folder that holds your files.";
    }
  }

  document.addEventListener("click", (event) => {
    if (event.target.closest("#script-close")) part("dialog").close();
  });

  (window.rootunroot ??= {}).showScript = showScript;
})();
