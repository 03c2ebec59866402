package web

import (
	"context"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"tenon/store"
)

const noPerson = "there is nobody with the id %.80q"

type personList struct {
	People []person `json:"people" doc:"By email."`
}

type person struct {
	ID        string     `json:"id"`
	Email     string     `json:"email"`
	Role      store.Role `json:"role" enum:"viewer,approver,builder,admin"`
	CreatedAt time.Time  `json:"created_at"`
}

type roleRequest struct {
	Role store.Role `json:"role" enum:"viewer,approver,builder,admin"`
}

type roleInput struct {
	ID   string `path:"id"`
	Body roleRequest
}

func (s *Server) peopleRoutes(api huma.API) {
	handle(s, api, operation("listPeople", "GET /people", "List the people who can sign in"), s.listPeople)
	handle(s, api, audited("person.role_changed", operation("setRole", "PUT /people/{id}/role", "Give a person a role, which bounds their keys too")), s.setRole)
	handle(s, api, audited("person.removed", operation("removePerson", "DELETE /people/{id}", "Remove a person, with their sessions, keys and links")), s.removePerson)
}

func personOf(u store.User) person {
	return person{ID: u.ID, Email: u.Email, Role: u.Role, CreatedAt: u.CreatedAt}
}

func (s *Server) listPeople(ctx context.Context, _ *nothing) (*reply[personList], error) {
	users, err := s.store.Users(ctx)
	people := make([]person, len(users))
	for i, u := range users {
		people[i] = personOf(u)
	}
	return &reply[personList]{personList{people}}, err
}

func (s *Server) setRole(ctx context.Context, in *roleInput) (*reply[person], error) {
	u, err := s.store.SetRole(ctx, in.ID, in.Body.Role)
	return &reply[person]{personOf(u)}, missing(err, noPerson, in.ID)
}

func (s *Server) removePerson(ctx context.Context, in *idInput) (*nothing, error) {
	return nil, missing(s.store.DeleteUser(ctx, in.ID), noPerson, in.ID)
}
