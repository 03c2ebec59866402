package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// dataFlag is shared by the commands that work on a server's data folder.
type dataFlag struct {
	Data string `env:"TENON_DATA" default:"./tenon-data" help:"The data folder."`
}

// meansPostgres reports whether the environment names Postgres, and no flag names a folder in its place.
func (f dataFlag) meansPostgres() bool {
	return os.Getenv("TENON_DATABASE") != "" && (f.Data == "./tenon-data" || f.Data == os.Getenv("TENON_DATA"))
}

// keyPlace says where a folder's secret key is.
func (f dataFlag) keyPlace() string {
	file := filepath.Join(f.Data, "secret.key")
	if _, err := os.Stat(file); err != nil || os.Getenv("TENON_SECRET_KEY") != "" {
		return "the server's TENON_SECRET_KEY"
	}
	return "the key in " + file
}

// checkDataFolder refuses a folder that has no database, where opening it would make an empty one.
func checkDataFolder(dir string) error {
	if _, err := os.Stat(filepath.Join(dir, "tenon.db")); err != nil {
		return badUsage(fmt.Errorf("cannot open --data: %w", err))
	}
	return nil
}
