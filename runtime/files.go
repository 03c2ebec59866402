package runtime

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tenon/nodes"
	"tenon/nodes/model"
	"tenon/store"
)

// Files is where runs keep the bytes of files: the database, which every server has.
func (e *Engine) Files() nodes.Files { return files{e.store} }

type files struct{ store *store.Store }

func (f files) Put(ctx context.Context, upload nodes.Upload) (nodes.File, error) {
	file, err := upload.File()
	if err == nil {
		_, err = f.store.PutFile(ctx, upload.Bytes)
	}
	return file, err
}

func (f files) Read(ctx context.Context, file nodes.File) ([]byte, error) {
	data, err := f.store.File(ctx, file.Digest)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nodes.Errorf("unknown_file", "no file with the digest of %.80q is stored here: upload it first", file.Name)
	}
	return data, err
}

// runFiles is Files for a run, which waits an outage out: a write's reply cannot be fetched again.
type runFiles struct{ x *execution }

func (f runFiles) Put(ctx context.Context, upload nodes.Upload) (file nodes.File, err error) {
	err = f.outlast(func() error {
		file, err = f.x.engine.Files().Put(context.WithoutCancel(ctx), upload)
		return err
	})
	return file, err
}

func (f runFiles) Read(ctx context.Context, file nodes.File) (data []byte, err error) {
	err = f.outlast(func() error {
		data, err = f.x.engine.Files().Read(context.WithoutCancel(ctx), file)
		return err
	})
	return data, err
}

func (f runFiles) outlast(try func() error) error {
	err := f.x.engine.outlast(try)
	if passing(err) {
		// The database's trouble is not the node's failure. The run resumes when it is back.
		f.x.journal.abandon(fmt.Errorf("cannot reach a file: %w", err))
		return nodes.ErrSuspended
	}
	return err
}

func (s *step) ReadFile(ctx context.Context, file nodes.File) ([]byte, error) {
	return runFiles{s.x}.Read(ctx, file)
}

// attach loads the bytes of the files that a request's messages name. It fills a copy, so they are held for one attempt only.
func (s *step) attach(ctx context.Context, request model.Request) (_ model.Request, err error) {
	request.Messages = slices.Clone(request.Messages)
	for i, message := range request.Messages {
		loaded := slices.Clone(message.Attachments)
		for j, a := range loaded {
			if loaded[j].Data, err = s.ReadFile(ctx, nodes.File{Name: a.Name, Digest: a.Digest}); err != nil {
				return request, err
			}
		}
		request.Messages[i].Attachments = loaded
	}
	return request, nil
}
