package store

import (
	"context"
	"errors"
	"time"
)

// An Allowance lets Burst tries be made at once, and after that one in each Every.
type Allowance struct {
	// Name says whose tries these are. Only its fingerprint is stored.
	Name  string
	Burst int
	Every time.Duration
}

var errNoTriesLeft = errors.New("no tries are left")

// Try spends one try of each allowance, in all processes together. If one has
// none left, it spends nothing, and returns how long it is until all have.
func (s *Store) Try(ctx context.Context, now time.Time, allowances []Allowance) (wait time.Duration, err error) {
	err = s.writeTries(ctx, func(t *tx) error {
		wait = 0
		if err := t.Exec("DELETE FROM tries WHERE clear_at <= ?", now.UnixMilli()).Error; err != nil {
			return err
		}
		for _, a := range allowances {
			var clearAt int64
			err := t.Raw("INSERT INTO tries (name, clear_at) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET clear_at = tries.clear_at + ? RETURNING clear_at",
				s.Fingerprint([]byte(a.Name)), now.Add(a.Every).UnixMilli(), a.Every.Milliseconds()).Scan(&clearAt).Error
			if err != nil {
				return err
			}
			wait = max(wait, time.UnixMilli(clearAt).Sub(now)-time.Duration(a.Burst)*a.Every)
		}
		if wait > 0 {
			return errNoTriesLeft
		}
		return nil
	})
	if errors.Is(err, errNoTriesLeft) {
		return wait, nil
	}
	return 0, err
}

// ReturnTry gives back what Try spent, since the try was right.
func (s *Store) ReturnTry(ctx context.Context, allowances []Allowance) error {
	return s.writeTries(ctx, func(t *tx) error {
		for _, a := range allowances {
			err := t.Exec("UPDATE tries SET clear_at = clear_at - ? WHERE name = ?", a.Every.Milliseconds(), s.Fingerprint([]byte(a.Name))).Error
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// writeTries leaves an audit entry for the change that the try leads to.
func (s *Store) writeTries(ctx context.Context, change func(*tx) error) error {
	return s.write(s.Audited(ctx, nil), func(t *tx) error {
		if err := t.lock("tries"); err != nil {
			return err
		}
		return change(t)
	})
}
