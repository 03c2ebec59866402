package web

func (s *Server) chatRoutes() {}
