package web

import "github.com/danielgtaylor/huma/v2"

func (s *Server) recordRoutes(huma.API) {}
