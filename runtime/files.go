package runtime

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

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

func (s *step) ReadFile(ctx context.Context, file nodes.File) ([]byte, error) {
	ctx, stored := context.WithoutCancel(ctx), s.x.engine.Files()
	data, err := stored.Read(ctx, file)
	// Giving the run up for an outage would leave its other branches' writes in doubt.
	for since := time.Now(); errors.Is(err, store.ErrUnavailable) && s.x.engine.persist(since); {
		data, err = stored.Read(ctx, file)
	}
	if _, refused := errors.AsType[*nodes.Error](err); err != nil && !refused {
		// The database's trouble is not the node's failure. The run resumes when it is back.
		s.x.journal.abandon(fmt.Errorf("cannot read a file: %w", err))
		return nil, nodes.ErrSuspended
	}
	return data, err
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
