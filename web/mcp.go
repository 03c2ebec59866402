package web

func (s *Server) mcpRoutes() {}
