package schema

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/schema/layout"
)

// A Cell is a value with the name of its field.
type Cell struct {
	Name  string
	Value []byte
}

// A Pair is two readings of one record. It is valid only during the call that is given it.
type Pair struct {
	Line int64
	// Aware heeds quotes, and Naive is BizTalk's reading. Either may be empty.
	Aware, Naive []Cell
	// Delimiter is the record's.
	Delimiter string
	// Surplus is set if the record has a delimiter too many even for the aware reading.
	Surplus error
	// Failure is set where BizTalk gives the file up. No later record has a naive reading.
	Failure error
}

// FieldNames lists the distinct names of the fields of all parts, in order.
func (p Parts) FieldNames() (names []string) {
	seen := map[string]bool{}
	var visit func(n *layout.Node)
	visit = func(n *layout.Node) {
		if n.Kind == layout.Field && !seen[n.Name] {
			names, seen[n.Name] = append(names, n.Name), true
		}
		for _, child := range n.Children {
			visit(child)
		}
	}
	for _, s := range []*layout.Schema{p.Header, p.Body, p.Trailer} {
		if s != nil {
			visit(s.Root)
		}
	}
	return names
}

// Compare reads a file both as BizTalk would and with o.Quote, by default a
// double quote, as the wrap character that fields lack. It visits each record
// that has fields, and returns the error of the aware reading.
func Compare(ctx context.Context, parts Parts, o Options, r io.Reader, visit func(*Pair) error) error {
	o.Naive, o.byMachine = true, true // Surplus delimiters are noted instead of refused, to get past them.
	naiveOptions := o
	o.Quote, naiveOptions.Quote = cmp.Or(o.Quote, new(`"`)), nil
	shared := &fork{source: r}
	c := &comparer{fork: shared, visit: visit}
	next, stop := iter.Pull(func(yield func(*group) bool) {
		c.naiveErr = NewDisassembler(parts, naiveOptions).groups(ctx, branch{shared, 1}, func(g *group) error {
			if !yield(g) {
				return context.Canceled
			}
			return nil
		})
	})
	defer stop()
	c.next = next
	if err := NewDisassembler(parts, o).groups(ctx, branch{shared, 0}, c.aware); err != nil {
		return err
	}
	return c.aware(nil)
}

// A group is the values that stand together in one record.
type group struct {
	line, offset, end int64
	record            *node
	cells             []Cell
	surplus           error
}

type comparer struct {
	fork  *fork
	visit func(*Pair) error
	next  func() (*group, bool)
	// naive is the next group of the naive reading, if it has been fetched.
	naive    *group
	naiveErr error
	pair     Pair
}

// aware pairs a group, or the end of the file, with the naive groups up to it.
func (c *comparer) aware(g *group) error {
	for {
		if c.naive == nil {
			if c.naive, _ = c.next(); c.naive == nil {
				c.fork.drop(1)
			}
		}
		if c.naive == nil || g != nil && c.naive.offset >= g.offset {
			break
		}
		c.pair, c.naive = Pair{Line: c.naive.line, Naive: c.naive.cells, Delimiter: c.naive.record.Delimiter}, nil
		if err := c.visit(&c.pair); err != nil {
			return err
		}
	}
	failure, isData := errors.AsType[*record.Error](c.naiveErr)
	switch c.pair = (Pair{}); {
	case c.naiveErr != nil && !isData:
		return c.naiveErr
	case g != nil:
		c.pair = Pair{Line: g.line, Aware: g.cells, Delimiter: g.record.Delimiter, Surplus: g.surplus}
	case failure == nil:
		return nil
	default:
		c.pair.Line = failure.Line
	}
	if c.naive != nil && c.naive.offset <= g.end {
		c.pair.Naive, c.naive = c.naive.cells, nil
	}
	if failure != nil && (g == nil || failure.Offset <= g.end+1) {
		c.pair.Failure, c.naiveErr = failure, nil
	}
	return c.visit(&c.pair)
}

// A groupSink gathers values record by record.
type groupSink struct {
	decoder
	group
	text  []byte
	yield func(*group) error
}

func (d *Disassembler) groups(ctx context.Context, r io.Reader, yield func(*group) error) error {
	s := &groupSink{yield: yield}
	s.machine = d.newMachine(ctx, r, s)
	return s.run()
}

func (s *groupSink) take(events []event) error {
	for i := range events {
		e := &events[i]
		if e.kind >= bare {
			if err := s.add(e); err != nil {
				return err
			}
		}
		n := e.node
		if len(s.cells) > 0 && (e.kind < bare || n.Max > 1 || n.record.delimiter.breaksLines() || len(s.cells) > n.record.fields) {
			if err := s.yield(&s.group); err != nil {
				return err
			}
			s.group, s.text = group{cells: s.cells[:0]}, s.text[:0]
		}
	}
	return nil
}

func (s *groupSink) add(e *event) error {
	n, origin := e.node, int(e.start)
	if e.kind == wrapped || e.kind == wrappedAndEscaped {
		origin -= len(n.wrap)
	}
	if len(s.cells) == 0 {
		s.line, s.offset, s.record = s.Line(origin), s.Offset+int64(origin), n.record
	}
	start, end := s.unpadded(e)
	value, err := s.value(e, start, end)
	for _, r := range n.surplus {
		if e.kind == bare && !n.positional() && !slices.Contains(n.delimiters, r.delimiter) && bytes.Contains(value, []byte(r.Delimiter)) {
			s.surplus = errors.New(surplusFault(n, r).Message)
		}
	}
	had := len(s.text)
	s.text, s.end = append(slices.Grow(s.text, 1), value...), s.Offset+int64(e.end)
	s.cells = append(s.cells, Cell{n.Name, s.text[had:]})
	return err
}

// A fork lets two readers take turns at one source, holding what only one has read.
type fork struct {
	source io.Reader
	unread [2]bytes.Buffer
	done   [2]bool
	err    error
}

type branch struct {
	*fork
	side int
}

func (f *fork) drop(side int) { f.done[side], f.unread[side] = true, bytes.Buffer{} }

func (b branch) Read(p []byte) (n int, err error) {
	if own := &b.unread[b.side]; own.Len() > 0 {
		return own.Read(p)
	}
	if b.err == nil {
		if n, b.err = b.source.Read(p); !b.done[1-b.side] {
			b.unread[1-b.side].Write(p[:n])
		}
	}
	return n, b.err
}
