package e2e

import "strings"

// focusIsInSight holds when what has the focus is outlined, in the window, and under no bar that stays at the top.
const focusIsInSight = `(() => {
	const focused = document.activeElement, box = focused.getBoundingClientRect();
	return getComputedStyle(focused).outlineStyle !== "none" && focused.contains(document.elementFromPoint(box.left + 8, box.top + 8));
})()`

// reach presses keys, and requires the focus to end in sight on the part.
func (s *session) reach(want part, keys ...string) {
	s.t.Helper()
	s.keys(keys...)
	part{s.t, want.locator.And(s.page.Locator(":focus"))}.appears()
	s.holds(focusIsInSight)
}

// reviewsByKeysAlone goes from the inbox to a block. The change adds three notes, and then edits the till's page.
func (s *session) reviewsByKeysAlone() {
	s.t.Helper()
	s.visit("/")
	s.reach(s.role("link", "Skip to the content"), "Tab")
	s.reach(s.role("link", "Raise the price"), "Enter", "Tab")
	s.keys("Enter")

	code := s.region("Code")
	file := func(path string) part { return code.css(".file:has(summary:has-text('" + path + "'))") }
	line := func(number string) part { return file("index.html").role("button", "Add a finding at line "+number) }
	line("2").appears()
	s.reach(file("a.txt").css("summary"), "j")
	s.reach(file("a.txt").role("button", "Mark as read"), "Tab", "Tab")
	s.reach(file("a.txt").role("button", "Mark as unread"), "Enter")
	code.role("navigation", "Files").role("img", "Read").number(1)
	s.reach(file("index.html").css("summary"), "j", "j", "j")
	s.reach(line("2"), "f")
	s.reach(line("3"), "ArrowDown")
	s.reach(s.role("textbox", "What is wrong"), "Enter")
	s.reach(line("3"), "Escape")
	s.reach(s.role("textbox", "What is wrong"), "Enter")
	must(s.t, s.page.Keyboard().Type("The price is set twice\n"))
	code.css("tr:has([data-line='3']) + .line-finding").shows("The price is set twice")

	s.reach(s.role("group", firstScreenshot), strings.Fields("j j j j j")...)
	s.keys("w")
	s.role("group", firstScreenshot).css("[aria-pressed=true]").shows("Swipe")
	s.reach(s.role("textbox", "Comment"), "s", "v")
	must(s.t, s.page.Keyboard().Type("One price, please."))
	s.reach(s.role("button", "Block"), "Tab", "Tab", "Tab")
	s.keys("Enter")
	s.region("Verdicts").shows("One price, please.")
}

// keepsFocusWhile requires a link of the gate to keep the focus over something that draws the gate anew.
func (s *session) keepsFocusWhile(redraw func()) {
	s.t.Helper()
	link := s.region("Gate").role("link", "golden")
	must(s.t, link.locator.Focus())
	redraw()
	s.reach(link)
}
