package store

import (
	"context"
	"crypto/rand"

	"gorm.io/gorm/clause"
)

// connection is sealed for its name.
type connection struct {
	Name   string `gorm:"primaryKey"`
	Sealed []byte
}

// SaveConnection encrypts a connection's settings and stores them, in place of any before.
func (s *Store) SaveConnection(ctx context.Context, name string, settings []byte, keepTokens bool) error {
	row := connection{Name: name, Sealed: s.keys.seal(settings, name)}
	return s.changeConnections(ctx, func(t *tx) error {
		if !keepTokens {
			if err := t.dropTokens(name); err != nil {
				return err
			}
		}
		return t.Clauses(clause.OnConflict{UpdateAll: true}).Create(&row).Error
	})
}

const connectionsMark = "connections"

func (s *Store) changeConnections(ctx context.Context, change func(*tx) error) error {
	return s.write(ctx, func(t *tx) error {
		if err := t.setMark(connectionsMark, rand.Text()); err != nil {
			return err
		}
		return change(t)
	})
}

// ConnectionsRevision differs after any change to a connection, by any process.
func (s *Store) ConnectionsRevision(ctx context.Context) (string, error) {
	return markValue(s.read(ctx), connectionsMark)
}

// Connection returns the settings as saved, or ErrNotFound. Under another secret
// key it is ErrWrongKey, and the connection stays for when the right one is back.
func (s *Store) Connection(ctx context.Context, name string) ([]byte, error) {
	row, err := one[connection](s.read(ctx).Where("name = ?", name))
	if err != nil {
		return nil, err
	}
	return s.keys.open(row.Sealed, name)
}

// ConnectionNames lists the stored connections in order.
func (s *Store) ConnectionNames(ctx context.Context) ([]string, error) {
	var names []string
	err := s.read(ctx).Model(&connection{}).Order("name").Pluck("name", &names).Error
	return names, err
}

// DeleteConnection removes a connection and its tokens, or is ErrNotFound.
func (s *Store) DeleteConnection(ctx context.Context, name string) error {
	return s.changeConnections(ctx, func(t *tx) error {
		if err := t.dropTokens(name); err != nil {
			return err
		}
		return affected(t.Exec("DELETE FROM connections WHERE name = ?", name), ErrNotFound)
	})
}
