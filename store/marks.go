package store

import "gorm.io/gorm"

// mark is a fact of which a database has at most one.
type mark struct{ Name, Value string }

func (t *tx) setMark(name, value string) error {
	return t.Exec("INSERT INTO marks (name, value) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value", name, value).Error
}

// markValue is "" for a mark that is not set.
func markValue(db *gorm.DB, name string) (string, error) {
	found, err := all[mark](db.Where("name = ?", name))
	if len(found) == 0 {
		return "", err
	}
	return found[0].Value, err
}
