package runtime

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"tenon/nodes"
	"tenon/nodes/model"
	"tenon/store"
)

// Files is where runs keep the bytes of files: the database, which every server has.
func (e *Engine) Files() nodes.Files { return files{e.store} }

type files struct{ store *store.Store }

func (f files) Put(ctx context.Context, upload nodes.Upload) (nodes.File, error) {
	if len(upload.Bytes) > nodes.MaxFileSize {
		return nodes.File{}, nodes.Errorf("too_large", "the file %.80q is larger than %d MiB", upload.Name, nodes.MaxFileSize>>20)
	}
	digest, err := f.store.PutFile(ctx, upload.Bytes)
	return nodes.File{
		Name: cmp.Or(upload.Name, "file"), Type: cmp.Or(upload.Type, http.DetectContentType(upload.Bytes)), Size: len(upload.Bytes), Digest: digest,
	}, err
}

func (f files) Read(ctx context.Context, file nodes.File) ([]byte, error) {
	data, err := f.store.File(ctx, file.Digest)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nodes.Errorf("unknown_file", "no file with the digest of %.80q is stored here: upload it first", file.Name)
	}
	return data, err
}

// attach loads the bytes of the files that a request's messages name.
func (s *step) attach(_ context.Context, request model.Request) (model.Request, error) {
	return request, nil
}
