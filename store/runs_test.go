package store

import (
	"fmt"
	"strings"
	"testing"

	"gorm.io/gorm"
)

func TestAnIdempotencyKeyMakesOneRunOfAGraph(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		create := func(id, graph string) error {
			run := Run{ID: id, Graph: graph, Document: Digest([]byte("x")), Status: queued, IdempotencyKey: new("k")}
			return s.CreateRun(t.Context(), run, []byte("x"), numbered(1, 1))
		}
		won := winner(t, race(10, func(i int) error { return create(fmt.Sprint(i), "g") }), ErrConflict)
		is(t, create("other", "h"), nil)

		equal(t, must(s.RunByKey(t.Context(), "g", "k")).ID, fmt.Sprint(won))
		is(t, errOf(s.RunByKey(t.Context(), "g", "unused")), ErrNotFound)
		is(t, errOf(s.Run(t.Context(), fmt.Sprint((won+1)%10))), ErrNotFound)
	})
}

func TestRunsAreFilteredAndPagedNewestFirst(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		for _, run := range []Run{
			{ID: "1", Graph: "a", Status: "failed", User: "u", Conversation: "c"},
			{ID: "2", Graph: "b", Status: waiting, User: "u"},
			{ID: "3", Graph: "a", Status: waiting, User: "v", Conversation: "c"},
			{ID: "4", Graph: "a", Status: waiting},
		} {
			is(t, s.CreateRun(t.Context(), run, nil, nil), nil)
		}
		for filter, want := range map[*RunFilter]string{
			{}:                             "4321|",
			{Limit: 2}:                     "43|21|",
			{Limit: 2, Graph: "a"}:         "43|1|",
			{Status: waiting}:              "432|",
			{Graph: "a", Status: waiting}:  "43|",
			{User: "u"}:                    "21|",
			{User: "u", Status: waiting}:   "2|",
			{User: "u", Graph: "a"}:        "1|",
			{Conversation: "c", Limit: 1}:  "3|1|",
			{Conversation: "c", User: "v"}: "3|",
			{Graph: "a' OR 1=1 --"}:        "|",
		} {
			got := ""
			for page := *filter; ; {
				runs, next, err := s.Runs(t.Context(), page)
				is(t, err, nil)
				for _, run := range runs {
					got += run.ID
				}
				if got, page.Cursor = got+"|", next; next == "" {
					break
				}
			}
			if got != want {
				t.Errorf("%+v: got pages %s, want %s", filter, got, want)
			}
		}
	})
}

// A query stays flat however many runs there are if it walks the right index and sorts nothing.
func TestListsAndSweepsWalkAnIndex(t *testing.T) {
	s := open(t, Options{Dir: t.TempDir()})
	check := func(query *gorm.DB, index string) {
		t.Helper()
		statement := query.Find(&[]Run{}).Statement
		var steps []struct{ Detail string }
		is(t, s.reader.Raw("EXPLAIN QUERY PLAN "+statement.SQL.String(), statement.Vars...).Scan(&steps).Error, nil)
		if len(steps) != 1 || !strings.Contains(steps[0].Detail+" ", "INDEX "+index+" ") {
			t.Errorf("%s: got plan %v, want only %s", statement.SQL.String(), steps, index)
		}
	}
	dry := s.reader.Session(&gorm.Session{DryRun: true})
	for filter, index := range map[*RunFilter]string{
		{}:                                       "sqlite_autoindex_runs_1",
		{Graph: "g"}:                             "runs_by_graph",
		{Status: waiting}:                        "runs_by_status",
		{Graph: "g", Status: waiting}:            "runs_by_graph_status",
		{User: "u"}:                              "runs_by_user",
		{User: "u", Graph: "g", Status: waiting}: "runs_by_user",
		{Conversation: "c", User: "u", Graph: "g"}: "runs_by_conversation",
	} {
		check(filter.query(dry).Order("id DESC"), index)
		filter.Cursor = "5"
		check(filter.query(dry).Order("id DESC"), index)
	}
	check(dry.Where(leaseExpired, noon), "runs_by_graph_status")
	check(dry.Where(wakeMissed, noon), "runs_by_wake")
	check(dry.Where("graph = ? AND idempotency_key = ?", "g", "k"), "runs_by_key")
}
