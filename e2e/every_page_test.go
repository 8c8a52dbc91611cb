package e2e

import (
	"net/http"
	"strings"

	"assay/internal/engine/git/gittest"
)

const (
	// sharedPages belong to no repo, and repoPages need nothing but a repo.
	sharedPages = "/ /repos /history /history/checks /history/reviews /history/flakes /history/exceptions /history/code"
	repoPages   = "R R/issues R/decisions R/journal R/journal/trends R/code R/baselines R/tests"

	// formPages look the same on any server.
	formPages = `R/members R/forge R/issues/new R/decisions/new
		/settings /settings/accounts /settings/endpoint /settings/retention /settings/audit-log`
	// samplePages show the demo's changes, and one of each other thing.
	samplePages = `R/changes/2 R/changes/3 R/changes/4?layout=unified R/changes/7?since=base
		R/runs/1 R/issues/4 R/issues/4/edit R/decisions/2 R/decisions/preflight?subject=billing R/journal/3
		R/code/symbol?anchor=site/store.js::refund R/baselines/history?scenario=clean R/tests/results?test=export::saves_a_file`
)

// inspectEmptyPages starts a new server, and goes from its first link to a repo that holds nothing.
func (i *inspector) inspectEmptyPages(fresh *server) {
	i.open(fresh.link)
	i.fill("Name", "admin")
	i.fill("Password", "a long sample password")
	i.press("Sign in")
	i.role("link", "Repos").appears()
	i.openAll(fresh.url, sharedPages)

	source := gittest.New(i.t)
	source.Commit("Start", map[string]string{"README.md": "Nothing yet.\n"})
	fresh.client("admin").post("/repos", object{"name": "shop", "source": source.Dir})
	i.openAll(fresh.url, repoPages)

	i.expectStatus(http.StatusNotFound)
	i.open(fresh.url + "/repos/shop/changes/1")
	i.press("Sign out")
	i.role("button", "Sign in").appears()
	i.inspect()
}

// inspectFullPages needs the demo's runs to be done, and an admin to be signed in.
func (i *inspector) inspectFullPages(demo *server) {
	i.openAll(demo.url, sharedPages, repoPages, formPages, samplePages)

	i.open(demo.url + "/repos/shop/changes/1")
	i.role("button", "Shortcuts ?").click()
	i.inspect()
	i.keys("Escape")
	i.css("#paste summary").click()
	i.fill("Report", "BLOCK\n\n- [P1] The threshold is off by one (stock/stock.go:14)")
	i.press("Read report")
	i.region("What Assay understood").appears()
	i.inspect()
}

func (i *inspector) openAll(base string, lists ...string) {
	for path := range strings.FieldsSeq(strings.Join(lists, " ")) {
		if rest, ofRepo := strings.CutPrefix(path, "R"); ofRepo {
			path = "/repos/shop" + rest
		}
		i.open(base + path)
	}
}
