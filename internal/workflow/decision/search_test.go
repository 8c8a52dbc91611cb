package decision_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/app/apptest"
	"assay/internal/workflow/decision"
	"assay/internal/workflow/repo"
	"assay/models"
)

func propose(t *testing.T, f *apptest.Fixture, texts ...string) (last *models.Decision) {
	t.Helper()
	for _, text := range texts {
		last = apptest.Must(f.Decisions.Add(t.Context(), f.Author, decision.AddInput{Repo: apptest.RepoName, Text: text, Source: "minutes"}))(t)
	}
	return last
}

func numbered(id int64) decision.Ref { return decision.Ref{Repo: apptest.RepoName, ID: id} }

func wantIDs(t *testing.T, what string, decisions []*models.Decision, want ...int64) {
	t.Helper()
	var got []int64
	for _, d := range decisions {
		got = append(got, d.ID)
	}
	if decisions == nil || !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestSearchFindsEveryWordAndTakesNoneAsAnOperator(t *testing.T) {
	t.Parallel()
	f := apptest.New(t, map[string]string{"a.txt": "a"})
	propose(t, f, "Refunds never exceed the payment", "A refund is logged", "The café closes at ten")
	apptest.Must(f.Repos.Add(t.Context(), f.Admin, repo.AddInput{Name: "other", Source: f.Source.Dir}))(t)
	apptest.Must(f.Decisions.Add(t.Context(), f.Author, decision.AddInput{Repo: "other", Text: "Refunds elsewhere"}))(t)
	apptest.Must(f.Decisions.Ratify(t.Context(), f.Reviewer, numbered(1)))(t)
	search := func(query string, page decision.ListInput) *decision.Matches {
		page.Repo = apptest.RepoName
		return apptest.Must(f.Decisions.Search(t.Context(), f.Viewer, decision.SearchInput{ListInput: page, Query: query}))(t)
	}
	for query, want := range map[string][]int64{
		"REFUNDED": {2, 1}, "refund paym": {1}, "cafe": {3}, "minutes": {3, 2, 1},
		`refund" OR "ten`: nil, "text:refund": nil, "'; --?": nil, "(refund*": {2, 1}, "": nil,
	} {
		wantIDs(t, query, search(query, decision.ListInput{}).Decisions, want...)
	}
	wantIDs(t, "by status", search("refund", decision.ListInput{Status: "Ungrounded"}).Decisions, 1)
	first := search("minutes", decision.ListInput{Limit: 2})
	wantIDs(t, "first page", first.Decisions, 3, 2)
	wantIDs(t, "second page", search("minutes", decision.ListInput{Limit: 2, Before: first.Next}).Decisions, 1)
}

func TestAnOverlapIsOfferedAndReplacedOnlyWhenChosen(t *testing.T) {
	t.Parallel()
	f, ctx := apptest.New(t, map[string]string{"a.txt": "a"}), t.Context()
	added := propose(t, f, "Refunds never exceed the payment", "Uploads never exceed 10 MB", "A refund may exceed the payment by 5%")
	if len(added.Overlaps) != 1 || added.Overlaps[0].ID != 1 || added.Overlaps[0].Status != models.DecisionProposal {
		t.Fatalf("got %+v, want decision 1 alone, untouched", added.Overlaps)
	}
	_, err := f.Decisions.RatifyInPlaceOf(ctx, f.Reviewer, decision.SupersedeInput{Decision: numbered(99), By: 3})
	apptest.WantRefusal(t, err, models.NotFound, "99")
	if d := apptest.Must(f.Decisions.Get(ctx, f.Viewer, numbered(3)))(t); d.Status != models.DecisionProposal {
		t.Errorf("a refused replacement left it %s", d.Status)
	}
	d := apptest.Must(f.Decisions.RatifyInPlaceOf(ctx, f.Reviewer, decision.SupersedeInput{Decision: numbered(1), By: 3}))(t)
	left := apptest.Must(f.Decisions.Overlaps(ctx, f.Viewer, numbered(3)))(t)
	if old := apptest.Must(f.Decisions.Get(ctx, f.Viewer, numbered(1)))(t); d.Status != models.DecisionUngrounded || old.SupersededBy != 3 || len(left.Overlaps) != 0 {
		t.Errorf("got %s, %s and the overlaps %v", d.Status, old.Status, left.Overlaps)
	}
}

func TestPreflightListsWhatIsBoundInOrAroundAPlace(t *testing.T) {
	t.Parallel()
	const cart = "class Cart:\n    def add(self):\n        return 1\n\n    def add_all(self):\n        return 2\n"
	const tax = "def tax(amount):\n    return amount * 19 // 100\n"
	f, ctx := apptest.New(t, map[string]string{"shop/cart.py": cart, "shopping/tax.py": tax}), t.Context()
	propose(t, f, "One", "Two", "Three", "Four", "Coupons expire")
	for i, anchor := range []string{"shop/cart.py::Cart.add", "shop/cart.py::Cart.add_all", "shop/cart.py", "shopping/tax.py::tax"} {
		apptest.Must(f.Decisions.Bind(ctx, f.Author, decision.BindInput{Decision: numbered(int64(i + 1)), Anchor: anchor}))(t)
	}
	apptest.Must(f.Decisions.Ratify(ctx, f.Reviewer, numbered(1)))(t)
	f.Source.Commit("Move the tax", map[string]string{"shopping/tax.py": "RATE = 1\n", "levy.py": tax})
	ask := func(subject string) *decision.Briefing {
		return apptest.Must(f.Decisions.Preflight(ctx, f.Viewer, apptest.RepoName, subject))(t)
	}
	for subject, want := range map[string][]int64{
		"shop/": {1, 3, 2}, `.\shop\cart.py`: {1, 3, 2}, "shop/cart.py::Cart": {1, 3, 2}, "shop/cart.py::Cart.add": {1, 3},
		"levy.py": {4}, ".": {1, 4, 3, 2}, "sho%": nil, "../x": nil, "./": {1, 4, 3, 2},
		"cart.py": {1, 3, 2}, "Shop/Cart.py": {1, 3, 2}, "shop/cart.py:12:4": {1, 3, 2}, "shop/cart.py#L2-L3": {1, 3, 2},
		"Cart.add": {1}, "add_all": {2}, "cart.py::Cart.add": {1, 3}, "art.py": nil, "other/cart.py": nil,
	} {
		wantIDs(t, subject, ask(subject).Bound, want...)
	}
	wantIDs(t, "a topic", ask("change how a coupon is applied").Related, 5)
	apptest.Must(f.Decisions.Supersede(ctx, f.Maintainer, decision.SupersedeInput{Decision: numbered(1), By: 2}))(t)
	wantIDs(t, "after superseding", ask("shop").Bound, 3, 2)
}

func BenchmarkSearchAmong10000(b *testing.B) {
	f := apptest.New(b, map[string]string{"a.txt": "a"})
	f.SeedDecisions(10_000)
	for _, c := range []struct {
		name, query, status string
		finds               bool
	}{
		{"one text", "rule9876", "", true},
		{"one in twenty", "refunds", "", true},
		{"two words", "refunds currency", "", true},
		{"every text", "the limit", "", true},
		{"start of 10000 words", "rul", "", true},
		{"every text and its status", "limit", "reflected", true},
		{"every text but another status", "limit", "drifted", false},
	} {
		b.Run(strings.ReplaceAll(c.name, " ", "-"), func(b *testing.B) {
			in := decision.SearchInput{ListInput: decision.ListInput{Repo: apptest.RepoName, Status: c.status}, Query: c.query}
			apptest.ReportP95(b, func() time.Duration {
				return apptest.Timed(func() {
					if found := apptest.Must(f.Decisions.Search(b.Context(), f.Viewer, in))(b); c.finds != (len(found.Decisions) > 0) {
						b.Fatalf("found %d", len(found.Decisions))
					}
				})
			})
		})
	}
}
