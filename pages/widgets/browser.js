// Habits of the browser that Streamlit has no setting for.
if (!window.intergroupReady) {
  window.intergroupReady = true;

  // One action is one step of the history. Streamlit adds a step for every change of the address, also for those
  // that only follow from the last one, such as restoring a page's choices.
  let acted = false;
  for (const event of ["click", "keydown", "change"]) {
    addEventListener(event, () => { acted = true; }, true);
  }
  addEventListener("popstate", () => { acted = false; });
  const push = history.pushState.bind(history);
  history.pushState = (...state) => {
    (acted ? push : history.replaceState.bind(history))(...state);
    acted = false;
  };

  // The second half of a double click must not land on another button that has slid under the pointer.
  let last = null;
  addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (!button || !event.detail) return;
    const name = `${button.closest("[class*=st-key-]")?.className.match(/st-key-\S+/)} ${button.textContent}`;
    const twice = last && event.timeStamp - last.at < 500 && Math.hypot(event.x - last.x, event.y - last.y) < 5;
    if (twice && name !== last.name) event.stopPropagation();
    else last = { name, at: event.timeStamp, x: event.x, y: event.y };
  }, true);

  // A list of choices can shrink as it loses the focus, and pull a button from under the pointer in mid-click.
  addEventListener("mousedown", (event) => {
    if (document.activeElement?.closest(".stMultiSelect") && event.target.closest(".stButton")) event.preventDefault();
  }, true);

  // In the editors, what is typed is sent after a pause. Until then, and while a table's cell is open, leaving asks first.
  let typedIn = null, sentBy = 0, pause = null, wasCutOff = false;
  const cellIsOpen = () => Boolean(document.querySelector(".gdg-input"));
  const send = () => typedIn?.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true }));
  addEventListener("input", ({ target }) => {
    if (!target.matches(".st-key-editor :is(textarea, .stTextInput input, .stNumberInput input)")) return;
    typedIn = target;
    sentBy = Date.now() + 1500;
    clearTimeout(pause);
    if (target.value || target.matches("textarea")) pause = setTimeout(send, 600); // an emptied box would be refilled
  }, true);
  addEventListener("focusout", () => { if (cellIsOpen()) sentBy = Date.now() + 500; }, true);
  addEventListener("beforeunload", (event) => {
    const isUnsent = cellIsOpen() || Date.now() < sentBy || (wasCutOff && typedIn);
    if (isUnsent && document.querySelector(".st-key-editor")) event.preventDefault();
  });
  new MutationObserver(([{ target }]) => {
    const isConnected = target.dataset.testConnectionState === "CONNECTED";
    if (isConnected && wasCutOff) {
      send();
      document.querySelector(".st-key-redraw button")?.click();
    }
    wasCutOff = !isConnected;
  }).observe(document.body, { subtree: true, attributeFilter: ["data-test-connection-state"] });

  window.intergroupPress = (selector) => {
    const looking = setInterval(() => {
      const button = document.querySelector(selector);
      if (button) {
        clearInterval(looking);
        button.click();
      }
    }, 30);
  };

  // On a phone, the menu would stay open over the page that was chosen from it.
  addEventListener("click", (event) => {
    if (event.target.closest("[data-testid=stSidebarNavLink]")) {
      setTimeout(() => document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click());
    }
  }, true);
}
