package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"tenon/fixtures"
	"tenon/nodes/builtin"
)

// saveTime lets an editor finish a save that takes several steps.
const saveTime = 100 * time.Millisecond

// fixtureWatch watches folders and not files, since many editors save by renaming a new file over the old.
// An event is only a hint to look: a fixture runs again if its stamp has changed.
type fixtureWatch struct {
	testCommand
	watcher *fsnotify.Watcher
	// stamps and latest are by fixture. lost is why the last search found none.
	stamps map[string]string
	latest map[string]testedFile
	lost   string
}

// watch runs until Ctrl-C, which is how it succeeds.
func (c testCommand) watch(ctx context.Context) (err error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	w := fixtureWatch{testCommand: c, latest: map[string]testedFile{}}
	if len(w.Paths) == 0 {
		w.Paths = []string{"."}
	}
	if w.watcher, err = fsnotify.NewWatcher(); err != nil {
		return fmt.Errorf("cannot watch files: %w", err)
	}
	defer func() { err = errors.Join(err, w.watcher.Close()) }()
	for due := time.After(0); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-due:
			if err := w.look(ctx); err != nil && ctx.Err() == nil {
				return err
			}
			due = nil
			continue
		case <-w.watcher.Events:
		case err := <-w.watcher.Errors:
			stderr.printf("tenon: changes may have been missed, so all files are looked at: %v\n", err)
		}
		if due == nil {
			due = time.After(saveTime)
		}
	}
}

// look runs the fixtures that are new or changed, and sums up all of them.
func (w *fixtureWatch) look(ctx context.Context) error {
	for _, path := range w.Paths {
		for _, folder := range append(fixtures.Folders(path), path) {
			if err := w.follow(folder); err != nil {
				return err
			}
		}
	}
	files, err := fixtures.Find(w.Paths)
	if err != nil {
		if w.lost != err.Error() {
			stderr.printf("tenon: %v\nWatching for changes. Press Ctrl-C to stop.\n", err)
		}
		w.stamps, w.lost = nil, err.Error()
		return nil
	}
	var changed []string
	stamps := map[string]string{}
	for _, file := range files {
		if stamps[file], err = w.stamp(file); err != nil {
			return err
		}
		if stamps[file] != w.stamps[file] {
			changed = append(changed, file)
		}
	}
	if maps.Equal(stamps, w.stamps) {
		return nil
	}
	w.stamps, w.lost = stamps, ""
	fresh, err := w.test(ctx, changed)
	if err != nil {
		return err
	}
	for _, one := range fresh {
		w.latest[one.suite.File] = one
	}
	all := make([]testedFile, len(files))
	for i, file := range files {
		all[i] = w.latest[file]
	}
	if err := w.conclude(all); err != nil && err.Error() != "" {
		stderr.printf("tenon: %v\n", err)
	}
	stderr.printf("Watching for changes. Press Ctrl-C to stop.\n\n")
	return stdout.err
}

// stamp follows the files that a fixture reads, and returns a text that changes when one of them does.
func (w *fixtureWatch) stamp(fixture string) (stamp string, _ error) {
	for _, file := range fixtures.Reads(fixture, builtin.Registry()) {
		if err := w.follow(file); err != nil {
			return "", err
		}
		stamp += "\n" + file
		if info, err := os.Stat(file); err == nil {
			stamp += fmt.Sprint(" ", info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp, nil
}

// follow watches a folder, or the one that a file is in, and the same for what a link leads to.
func (w *fixtureWatch) follow(path string) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil || target == path {
		return w.followNearest(path)
	}
	return errors.Join(w.followNearest(path), w.followNearest(target))
}

// followNearest goes up to a folder that exists, where the rest of the path would appear.
func (w *fixtureWatch) followNearest(path string) error {
	if info, err := os.Stat(path); (err != nil || !info.IsDir()) && filepath.Dir(path) != path {
		return w.followNearest(filepath.Dir(path))
	}
	if err := w.watcher.Add(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot watch %s: %w", path, err)
	}
	return nil
}
