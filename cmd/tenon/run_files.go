package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tenon/graph"
	"tenon/nodes"
)

// addFiles puts the files that --file names into the input. They must be stored before the run starts.
func addFiles(input json.RawMessage, flags []string, schema graph.Schema) (_ json.RawMessage, uploads []nodes.Upload, err error) {
	if len(flags) == 0 {
		return input, nil, nil
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(input, &fields) != nil || fields == nil {
		return nil, nil, errors.New("--file adds a field to the input, so --input must be an object")
	}
	byField := map[string][]nodes.File{}
	for _, flag := range flags {
		field, path, _ := strings.Cut(flag, "=")
		if field == "" || path == "" {
			return nil, nil, fmt.Errorf("--file takes FIELD=PATH, such as invoice=march.pdf, not %q", flag)
		}
		if fields[field] != nil {
			return nil, nil, fmt.Errorf("both --input and --file give the field %q", field)
		}
		upload, err := readUpload(path)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot read --file: %w", err)
		}
		file, err := upload.File()
		if err != nil {
			return nil, nil, err
		}
		uploads, byField[field] = append(uploads, upload), append(byField[field], file)
	}
	for field, files := range byField {
		if fields[field] = graph.JSON(files[0]); len(files) > 1 || schema.HasList(field) {
			fields[field] = graph.JSON(files)
		}
	}
	return graph.JSON(fields), uploads, nil
}

// readUpload reads no more than shows that a file is too large.
func readUpload(path string) (nodes.Upload, error) {
	f, err := os.Open(path)
	if err != nil {
		return nodes.Upload{}, err
	}
	data, err := io.ReadAll(io.LimitReader(f, nodes.MaxFileSize+1))
	return nodes.Upload{Name: filepath.Base(path), Bytes: data}, errors.Join(err, f.Close())
}

// saveFiles writes the files in a run's output to --save, each once.
func (c runCommand) saveFiles(ctx context.Context, stored nodes.Files, output json.RawMessage) (err error) {
	value, _ := graph.ParseJSON(output) // A run with no output has no files.
	files := filesWithin(value, nil)
	if c.Save == "" {
		if files != nil && c.Data == "" {
			stderr.printf("The output's files were not kept. To keep them: --save DIR\n")
		}
		return nil
	}
	if files == nil {
		stderr.printf("The output has no files to save.\n")
	}
	for _, file := range files {
		if failed := saveFile(ctx, stored, file, c.Save); failed != nil {
			err = errors.Join(err, fmt.Errorf("cannot save %s: %w", file.DiskName(), failed))
		}
	}
	return err
}

// filesWithin adds those at any depth of a value that found lacks.
func filesWithin(value any, found []nodes.File) []nodes.File {
	if file, ok := nodes.AsFile(value); ok && !slices.Contains(found, file) {
		return append(found, file)
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			found = filesWithin(item, found)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			found = filesWithin(value[key], found)
		}
	}
	return found
}

// saveFile numbers a name that is taken, and so replaces nothing.
func saveFile(ctx context.Context, stored nodes.Files, file nodes.File, dir string) error {
	data, err := stored.Read(ctx, file)
	if err != nil {
		return err
	}
	name := file.DiskName()
	extension := filepath.Ext(name)
	for n, path := 2, filepath.Join(dir, name); ; n++ {
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			path = filepath.Join(dir, fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), n, extension))
			continue
		}
		if err != nil {
			return err
		}
		_, err = f.Write(data)
		if err = errors.Join(err, f.Close()); err != nil {
			return errors.Join(err, os.Remove(path))
		}
		stderr.printf("Saved %s\n", path)
		return nil
	}
}
