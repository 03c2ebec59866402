package web

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"tenon/runtime"
	"tenon/store"
)

// MemoryChoice is the parameters that choose among a graph's memories.
type MemoryChoice struct {
	Name         string `path:"name"`
	Kind         string `query:"kind" enum:"lesson,note,state,turn"`
	Scope        string `query:"scope" enum:"conversation,user,graph"`
	User         string `query:"user"`
	Conversation string `query:"conversation" doc:"With no user, the conversation of that name that has none."`
	Node         string `query:"node"`
	Run          string `query:"run"`
}

func (c MemoryChoice) filter() store.MemoryFilter {
	return store.MemoryFilter{Graph: c.Name, Kind: c.Kind, Scope: c.Scope, User: c.User, Conversation: c.Conversation, Node: c.Node, RunID: c.Run}
}

type listMemoryInput struct {
	MemoryChoice
	Paging
}

type forgetInput struct {
	MemoryChoice
	All bool `query:"all" doc:"Needed if there is no filter."`
	// blank is a filter that was given with no value.
	blank string
}

// Resolve notes an empty filter. A script's unset variable must not widen what is deleted.
func (in *forgetInput) Resolve(ctx huma.Context) []error {
	address := ctx.URL()
	for name, values := range address.Query() {
		if values[0] == "" {
			in.blank = name
		}
	}
	return nil
}

type forgetOneInput struct {
	Name string `path:"name"`
	ID   string `path:"id"`
}

type memoryList struct {
	Memories   []runtime.Remembered `json:"memories" doc:"Newest first."`
	NextCursor string               `json:"next_cursor,omitempty" doc:"Absent on the last page."`
}

type forgotten struct {
	Deleted int `json:"deleted"`
}

func (s *Server) memoryRoutes(api huma.API) {
	handle(s, api, viewers(operation("listMemory", "GET /graphs/{name}/memory", "List a graph's lessons, notes and conversations")), s.listMemory)
	handle(s, api, audited("memory.deleted", builders(operation("forget", "DELETE /graphs/{name}/memory", "Delete the memories that the filters choose"))), s.forget)
	handle(s, api, audited("memory.deleted", builders(operation("forgetOne", "DELETE /graphs/{name}/memory/{id}", "Delete one memory"))), s.forgetOne)
}

func (s *Server) listMemory(ctx context.Context, in *listMemoryInput) (*reply[memoryList], error) {
	f := in.filter()
	f.Cursor, f.Limit = in.Cursor, in.Limit
	memories, next, err := s.engine.Memories(ctx, f)
	return &reply[memoryList]{memoryList{Memories: memories, NextCursor: next}}, err
}

func (s *Server) forget(ctx context.Context, in *forgetInput) (*reply[forgotten], error) {
	if in.blank != "" {
		return nil, invalidRequest("query.%s is empty, so nothing was deleted", in.blank)
	}
	if !in.All && in.MemoryChoice == (MemoryChoice{Name: in.Name}) {
		return nil, invalidRequest("give a filter, or all=true to delete all that the graph remembers")
	}
	deleted, err := s.store.Forget(ctx, in.filter())
	if aside := in.filter(); err == nil { // Or a trial would still recall what was to be forgotten.
		aside.Graph = store.TrialSpace(in.Name)
		_, err = s.store.Forget(ctx, aside)
	}
	return &reply[forgotten]{forgotten{deleted}}, err
}

func (s *Server) forgetOne(ctx context.Context, in *forgetOneInput) (*nothing, error) {
	deleted, err := s.store.Forget(ctx, store.MemoryFilter{Graph: in.Name, ID: in.ID})
	if err == nil && deleted == 0 {
		err = notFound("the graph %q has no memory with the id %q", in.Name, in.ID)
	}
	return nil, err
}
