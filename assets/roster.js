// A roster or a saved plan is small, so it goes to the server inside the action that reads it.
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-roster]");
  if (!button) return;
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.addEventListener("change", () => {
    const [file] = input.files;
    const reader = new FileReader();
    reader.onload = () => {
      window.rootunroot.clearComplaints();
      const data = reader.result.slice(reader.result.lastIndexOf(",") + 1);
      window.rootunroot.act(`load-${button.dataset.roster}`, { name: file.name, data });
    };
    // One byte over the limit is enough for the server to refuse it.
    reader.readAsDataURL(file.slice(0, Number(button.dataset.limit) + 1));
  });
  input.click();
});
