package web

import (
	"context"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"tenon/runtime"
	"tenon/store"
)

// ErasureAction is an erasure's name in the audit log.
const ErasureAction = "end_user.erased"

// ErasureRequest is the body of POST /erasures. The ids are not in the path, which proxies log.
type ErasureRequest struct {
	Users []string `json:"users" minItems:"1" maxItems:"100" doc:"As runs were given them in user."`
}

// Erasure is what POST /erasures has deleted.
type Erasure struct {
	runtime.Erased
	Receipts []string `json:"receipts" doc:"For each user, what the audit log has in place of their id. It is always the same under one secret key."`
}

// ErasureReceipts names end users such that only the secret key can tell who they were.
func ErasureReceipts(db *store.Store, users []string) (receipts []string) {
	for _, user := range users {
		receipts = append(receipts, db.Fingerprint([]byte("end user " + user))[:16])
	}
	return receipts
}

type eraseInput struct{ Body ErasureRequest }

func (s *Server) erasureRoutes(api huma.API) {
	handle(s, api, audited(ErasureAction, operation("erase", "POST /erasures", "Delete end users' runs, memory, state and files, in every graph")), s.erase)
}

func (s *Server) erase(ctx context.Context, in *eraseInput) (*reply[Erasure], error) {
	receipts := ErasureReceipts(s.store, in.Body.Users)
	s.auditSubject(ctx, strings.Join(receipts, " "))
	erased, err := s.engine.Erase(ctx, in.Body.Users, callerOf(ctx).name())
	return &reply[Erasure]{Erasure{erased, receipts}}, err
}
