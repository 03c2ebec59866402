package web

func (s *Server) hookRoutes() {}
