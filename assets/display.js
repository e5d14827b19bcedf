// Light or dark, wide or narrow: the stylesheet reads the page's attribute, and each request holds it.
(() => {
  const app = (window.rootunroot ??= {});
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const isNarrow = matchMedia("(max-width: 760px)");

  function display() {
    const theme = localStorage.getItem("theme") ?? (prefersDark.matches ? "dark" : "light");
    document.documentElement.dataset.theme = theme;
    const large = document.body.classList.contains("presenting");
    return { dark: theme === "dark", narrow: isNarrow.matches, large };
  }

  const publish = () => app.act();

  prefersDark.addEventListener("change", publish);
  isNarrow.addEventListener("change", publish);
  document.addEventListener("click", (event) => {
    if (!event.target.closest("#theme")) return;
    localStorage.setItem("theme", display().dark ? "light" : "dark");
    publish();
  });

  app.display = display;
  display();
})();
