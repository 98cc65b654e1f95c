package transfer

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

const (
	redrawEvery = 200 * time.Millisecond
	// problemsOnTerminal keeps a wholly wrong file from scrolling for minutes.
	problemsOnTerminal = 100
)

// Status tells the operator of problems as they are found, and on a terminal shows progress.
// It is safe for concurrent use.
type Status struct {
	out      io.Writer
	terminal bool

	mu       sync.Mutex
	problems int
	drawnAt  time.Time
	drawn    int // characters of progress on the screen
}

// NewStatus returns a status that writes to out.
func NewStatus(out io.Writer, terminal bool) *Status { return &Status{out: out, terminal: terminal} }

// Problem names something that was left out.
func (s *Status) Problem(where string, why error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.problems++
	if s.terminal && s.problems > problemsOnTerminal {
		return
	}
	s.erase()
	fmt.Fprintf(s.out, "%s: %v\n", where, why)
}

// Finish clears the progress, and returns how many problems there were.
func (s *Status) Finish() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.erase()
	if s.terminal && s.problems > problemsOnTerminal {
		fmt.Fprintf(s.out, "and %d more; add 2>problems.txt to the command to list them all\n", s.problems-problemsOnTerminal)
	}
	return s.problems
}

func (s *Status) progress(n int, what string) {
	if !s.terminal {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.drawnAt) >= redrawEvery {
		s.erase()
		s.drawn, _ = fmt.Fprintf(s.out, "%d %s", n, what)
		s.drawnAt = time.Now()
	}
}

func (s *Status) erase() {
	if s.drawn > 0 {
		fmt.Fprint(s.out, "\r", strings.Repeat(" ", s.drawn), "\r")
		s.drawn = 0
	}
}

func userNamed(id string) string { return fmt.Sprintf("user %q", id) }
