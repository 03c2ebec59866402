package store

import (
	"context"
	"time"

	"gorm.io/gorm"
)

// The statuses of a run that has not ended.
const (
	queued  = "queued"
	running = "running"
	waiting = "waiting"
)

// Run is a run's row: what lists, leases and the fence need. The rest is in its journal.
type Run struct {
	// ID sorts by time.
	ID      string
	Graph   string
	Version int
	// Document is the Digest of the source that it runs.
	Document     string
	Status       string
	User         string `gorm:"column:user_id"`
	Conversation string
	// Script stands in for the outside. It is nil on a real run.
	Script []byte
	// Trial says, in the runtime's own words, how a trial differs from a real run. It is nil on any other.
	Trial []byte
	// Secrets comes from SealSecrets, and is erased by the commit that ends the run.
	// SecretNames, which stays, says in the runtime's own words what they were for.
	Secrets     []byte
	SecretNames string

	// IdempotencyKey is unique within the graph.
	IdempotencyKey *string
	RequestDigest  string
	// RetryOf is the run that this one retries. A run has at most one retry.
	RetryOf *string

	// Epoch counts claims. Only the holder of the latest may append.
	Epoch int
	// Lease is how long a run that is created running is held before its first renewal. It is not read back.
	Lease  time.Duration `gorm:"-"`
	WakeAt *time.Time
	// Stopped means that no new write may begin, and no message is taken.
	Stopped  bool
	InboxLen int

	CreatedAt  time.Time
	FinishedAt *time.Time
}

func runPlace(id string) string { return "run " + id }

// SealSecrets encrypts data as the Secrets of the run id.
func (s *Store) SealSecrets(id string, data []byte) []byte { return s.keys.seal(data, runPlace(id)) }

// OpenSecrets returns what SealSecrets was given for a run, or ErrWrongKey.
func (s *Store) OpenSecrets(run Run) ([]byte, error) {
	return s.keys.open(run.Secrets, runPlace(run.ID))
}

// Run returns a run's row, or ErrNotFound.
func (s *Store) Run(ctx context.Context, id string) (Run, error) {
	return runByID(s.read(ctx), id)
}

func runByID(db *gorm.DB, id string) (Run, error) {
	return one[Run](db.Where("id = ?", id))
}

// RunByKey returns the run of a graph that has an idempotency key, or ErrNotFound.
func (s *Store) RunByKey(ctx context.Context, graph, key string) (Run, error) {
	return one[Run](s.read(ctx).Where("graph = ? AND idempotency_key = ?", graph, key))
}

// RetryOf returns the run that retries the run id, or ErrNotFound.
func (s *Store) RetryOf(ctx context.Context, id string) (Run, error) {
	return one[Run](s.read(ctx).Where("retry_of = ?", id))
}

// RunFilter chooses a page of runs. An empty field chooses all.
type RunFilter struct {
	Graph, Status, User, Conversation string
	// Within, unless nil, leaves only the runs of these graphs' versions.
	Within []string
	// Version, unless nil, leaves the runs of one version, or for 0 those of drafts and files.
	Version *int
	// Since and Until leave the runs that were created from one time on, and before the other.
	Since, Until time.Time
	// Cursor is the next of the page before.
	Cursor string
	// Limit is 50 if unset, and at most 1000.
	Limit int

	// floor is the least id that the page may have.
	floor string
}

// Runs lists runs, newest first. next is empty on the last page.
func (s *Store) Runs(ctx context.Context, f RunFilter) (runs []Run, next string, err error) {
	return page(f.query(s.read(ctx)), "", f.Limit, func(r Run) string { return r.ID })
}

// query walks the index of the narrowest filter. SQLite has no statistics to
// find that one by, so the wider columns are hidden from it in an expression.
func (f RunFilter) query(db *gorm.DB) *gorm.DB {
	hide := ""
	for _, narrow := range [][2]string{{"conversation", f.Conversation}, {"user_id", f.User}} {
		if column, value := narrow[0]+hide, narrow[1]; value != "" {
			// The second test is the condition of the partial index.
			db, hide = db.Where(column+" = ? AND "+column+" <> ''", value), " || ''"
		}
	}
	if f.Graph != "" {
		db = db.Where("graph"+hide+" = ?", f.Graph)
	}
	if f.Within != nil {
		db = db.Where("graph"+hide+" IN ? AND version <> 0", f.Within)
	}
	if f.Status != "" {
		db = db.Where("status"+hide+" = ?", f.Status)
	}
	if f.Version != nil {
		db = db.Where("version = ?", *f.Version)
	}
	if !f.Since.IsZero() {
		db = db.Where("created_at >= ?", f.Since.UTC())
	}
	if end := f.end(); end != "" {
		db = db.Where("id >= ?", end)
	}
	if !f.Until.IsZero() {
		db = db.Where("created_at < ?", f.Until.UTC())
	}
	if start := f.start(); start != "" {
		db = db.Where("id < ?", start)
	}
	return db
}
