package store

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"gorm.io/gorm"
)

// Draft is what an author saves.
type Draft struct {
	Name        string
	Description string
	// Source is the document, byte for byte as given. It may have problems.
	Source []byte
	// Fixture is optional. Saving a draft whose Fixture is nil keeps the stored one.
	Fixture []byte
}

// Graph is a draft and where it stands.
type Graph struct {
	Draft
	// Revision rises with each save. It starts at 1, and never repeats for a name.
	Revision int
	// Version is the latest published version, or 0.
	Version int
	// Published is the Digest of that version's source, or "".
	Published string
	UpdatedAt time.Time
}

// Version is a published source. It never changes.
type Version struct {
	Graph string
	// Number starts at 1, and never repeats for a name, even after a delete.
	Number int
	// Document is the Digest of the source.
	Document  string
	CreatedAt time.Time
	// Override is nil unless it was published though its cases failed. The store does not read it.
	Override []byte
	// Source is set by Store.Version only.
	Source []byte `gorm:"->"`
}

// What SaveGraph may expect in place of a revision.
const (
	// AnyRevision creates the graph or replaces its draft.
	AnyRevision = -1
	// NoRevision only creates it.
	NoRevision = 0
)

// SaveGraph stores a draft, and returns the graph. expect is AnyRevision, NoRevision,
// or the revision that the graph must have; if it does not hold, the error is ErrConflict.
func (s *Store) SaveGraph(ctx context.Context, draft Draft, expect int) (Graph, error) {
	var saved Graph
	err := s.write(ctx, func(t *tx) (err error) {
		if err = t.saveGraph(draft, expect); err == nil {
			saved, err = one[Graph](liveGraph(t.DB, draft.Name))
		}
		return err
	})
	return saved, err
}

func (t *tx) saveGraph(draft Draft, expect int) error {
	// A new name starts as a deleted graph, so that every save is one conditional update.
	if err := t.Exec("INSERT INTO graphs (name, deleted) VALUES (?, TRUE) ON CONFLICT DO NOTHING", draft.Name).Error; err != nil {
		return err
	}
	row := t.Table("graphs").Where("name = ?", draft.Name)
	switch expect {
	case AnyRevision:
	case NoRevision:
		row = row.Where("deleted")
	default:
		row = row.Where("NOT deleted AND revision = ?", expect)
	}
	set := map[string]any{
		"description": draft.Description, "source": draft.Source,
		"deleted": false, "revision": gorm.Expr("revision + 1"), "updated_at": time.Now(),
	}
	if draft.Fixture != nil {
		set["fixture"] = draft.Fixture
	}
	return affected(row.Updates(set), ErrConflict)
}

func liveGraph(db *gorm.DB, name string) *gorm.DB {
	return db.Table("graphs").Where("name = ? AND NOT deleted", name)
}

// holdGraph keeps other writes from a graph's row until this one commits. An unknown graph is ErrNotFound.
func (t *tx) holdGraph(name string) error {
	return affected(liveGraph(t.DB, name).Update("deleted", false), ErrNotFound)
}

// Graph returns a graph, or ErrNotFound.
func (s *Store) Graph(ctx context.Context, name string) (Graph, error) {
	return one[Graph](liveGraph(s.read(ctx), name))
}

// Graphs lists every graph by name, each without its Source.
func (s *Store) Graphs(ctx context.Context) ([]Graph, error) {
	return all[Graph](s.read(ctx).Omit("source").Where("NOT deleted").Order("name"))
}

// DeleteGraph removes a graph's draft, fixture, versions, triggers, evals and memory, or is ErrNotFound.
// Its runs stay, with their documents. It is ErrConflict unless expect is the draft's revision, or AnyRevision.
func (s *Store) DeleteGraph(ctx context.Context, name string, expect int) error {
	return s.write(ctx, func(t *tx) error {
		emptied := map[string]any{"deleted": true, "description": "", "source": nil, "fixture": nil, "version": 0, "published": ""}
		row, otherwise := liveGraph(t.DB, name), ErrNotFound
		if expect != AnyRevision {
			row, otherwise = row.Where("revision = ?", expect), ErrConflict
		}
		if err := affected(row.Updates(emptied), otherwise); err != nil {
			return err
		}
		for _, table := range []string{"schedules", "ticks", "webhooks", "memories", "evals", "versions"} {
			if err := t.Exec("DELETE FROM "+table+" WHERE graph = ?", name).Error; err != nil {
				return err
			}
		}
		return t.Exec("DELETE FROM memories WHERE graph = ?", TrialSpace(name)).Error
	})
}

// Publish makes source, which the caller has compiled, the next version of a graph. table and override
// are nil if it has no schedule, or no Override. An unknown graph is ErrNotFound.
func (s *Store) Publish(ctx context.Context, name string, source []byte, table *Timetable, override []byte) (Version, error) {
	version := Version{Graph: name, Document: Digest(source), CreatedAt: time.Now().UTC(), Override: override}
	err := s.write(ctx, func(t *tx) error {
		err := affected(t.Raw(`UPDATE graphs SET last_version = last_version + 1, version = last_version + 1, published = ?
			WHERE name = ? AND NOT deleted RETURNING version`, version.Document, name).Scan(&version.Number), ErrNotFound)
		if err != nil {
			return err
		}
		detail := fmt.Sprint("version ", version.Number)
		if override != nil {
			detail += ", though its cases failed"
		}
		s.Audit(ctx).Describe(name, detail)
		if err := t.keepDocument(version.Document, source); err != nil {
			return err
		}
		if err := t.Create(&version).Error; err != nil {
			return err
		}
		return t.setSchedule(version, table)
	})
	return version, err
}

// Version returns a version with its Source, or ErrNotFound. Number 0 means the latest.
func (s *Store) Version(ctx context.Context, name string, number int) (Version, error) {
	var v Version
	err := plainRow(context.WithoutCancel(ctx), s.reader, `SELECT graph, number, document, created_at, override, source
		FROM versions JOIN documents ON digest = document WHERE graph = $1 AND number BETWEEN $2 AND $3 ORDER BY number DESC LIMIT 1`,
		params{name, number, cmp.Or(number, math.MaxInt)}, &v.Graph, &v.Number, &v.Document, &v.CreatedAt, &v.Override, &v.Source)
	return v, err
}

// Versions lists a graph's versions, newest first. An unknown graph has none.
func (s *Store) Versions(ctx context.Context, name string) ([]Version, error) {
	return all[Version](s.read(ctx).Where("graph = ?", name).Order("number DESC"))
}

// SeedGraphs stores each example once in a database's life, so that one which was
// deleted stays away. It never replaces a graph.
func (s *Store) SeedGraphs(ctx context.Context, examples []Draft) error {
	return s.write(ctx, func(t *tx) error {
		for _, example := range examples {
			// A name that has ever been used has a row, if only an emptied one.
			first := t.Exec("INSERT INTO graphs (name, deleted) VALUES (?, TRUE) ON CONFLICT DO NOTHING", example.Name)
			if first.Error != nil {
				return first.Error
			}
			if first.RowsAffected == 0 {
				continue
			}
			if err := t.saveGraph(example, NoRevision); err != nil {
				return err
			}
		}
		return nil
	})
}
