package schema

import (
	"cmp"
	"io"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A Source is the decoded text that package parse gives a [Scanner], with the options that bear on it.
type Source struct {
	// Peek returns the text after the last batch: size bytes or more, unless it ends or fails first.
	Peek func(size int) (text []byte, atEOF bool, err error)
	// Locate places a fault whose offset is in that text.
	Locate func(record.Fault) *record.Error

	Encoding        scan.Encoding
	Quote, Newline  *string
	Skip, MaxRecord int
	SkipEmpty       bool
	// Rejects asks for a bad unit to come as a [record.Rejected] batch, and for no batch to split a good one.
	Rejects bool
	// Lists says that rejects are only listed, so that none takes a sound neighbour with it.
	Lists bool
	// Repair, if set, supplies the repairer of a record type.
	Repair func(scan.Table) scan.Repairer
}

// A Scanner finds the records of a text by its schemas. Programs use it through
// parse.Open, and it is not a stable interface.
type Scanner struct {
	machine
	holding
}

// NewScanner compiles the schemas of a file.
func NewScanner(parts Parts, source Source) *Scanner {
	s := new(Scanner)
	s.program = compile(parts, source)
	s.Source, s.markSet, s.widths, s.counters = source, &s.marks, newWidthCounter(source.Encoding), make([]counter, len(s.loops))
	s.recognized, s.dataAt, s.furthest.at = -1, -1, -1
	s.several, s.resumed = !s.hasRecordUnits, -1
	s.Locate = func(f record.Fault) *record.Error {
		f.At -= s.passed
		return source.Locate(f)
	}
	if s.positional {
		s.continuations = scan.Mask{}
	}
	return s
}

// Types lists the record types of the header, the body and the trailer.
func (s *Scanner) Types() []*record.Type { return s.types }

// Scan resets b to the next rows. The source must move past b.Raw before the
// next call. The rows before a fault come first, then the fault; the end is [io.EOF].
func (s *Scanner) Scan(b *record.Batch) error {
	if s.marked == nil {
		if s.extend(1); s.SkipEmpty {
			s.passEmptyLines()
		}
		s.refuseSepLine()
		s.refuseOtherLineEnds()
	}
	if s.Rejects {
		return s.scanUnits(b)
	}
	for b.Reset(nil, 0); len(b.Raw)+b.Len() == 0; {
		if s.err != nil {
			return s.err
		}
		switch outcome := s.run(); {
		case s.err != nil:
		case outcome == atTable:
			s.takeTable(b, s.code[s.pc].table)
		case outcome == failed:
			if s.restoreFurthest(); s.repair() {
				continue
			}
			// The rows before the failing line may hold an earlier fault, which then takes the place of this one.
			events, err := s.beforeFailure(), s.mismatch()
			s.err = cmp.Or(s.err, error(err))
			s.fill(b, events)
		case outcome == finished:
			s.err = io.EOF
			s.fill(b, append(s.events, event{kind: opened, span: span{start: uint32(len(s.text))}}))
		default:
			oldest := s.prune()
			used := s.fill(b, s.events[:oldest.events])
			s.forget(oldest, used, len(b.Raw))
		}
	}
	return nil
}

// fill makes rows of events. It leaves out the last row, which may not be whole, and returns where that begins.
func (s *Scanner) fill(b *record.Batch, events []event) (used int) {
	used, fault := s.appendWhole(b, events)
	if fault != nil {
		s.err = fault
	}
	return used
}

// appendWhole is fill for a batch that may have rows. It stops at the first value that has a fault.
func (s *Scanner) appendWhole(b *record.Batch, events []event) (used int, fault *record.Error) {
	for used = len(events) - 1; used > 0 && !events[used].beginsRow(&events[used-1]); {
		used--
	}
	if used <= 0 {
		return 0, nil
	}
	b.Raw = s.text[:events[used].origin()]
	count := len(b.FieldColumns)
	fields, columns := b.Resize(count+used), slices.Grow(b.FieldColumns, used)[:count+used]
	for i := 0; i < used; {
		e := &events[i]
		row := record.Row{Start: uint32(e.origin()), End: e.start}
		place := record.Place{Type: e.node.recordType, Continues: e.kind != opened}
		if e.kind == opened {
			i++
		}
		for first := i; i < used && events[i].kind >= bare && (i == first || !events[i].beginsRow(e)); i++ {
			e = &events[i]
			start, end := s.unpadded(e)
			f := record.Field{Start: uint32(start), End: uint32(end), Origin: e.start}
			if e.kind != bare || e.stray > 0 || e.node.checked {
				if f, fault = s.decode(b, e, f); fault != nil {
					b.Raw, b.Repaired = b.Raw[:row.Start], slices.DeleteFunc(b.Repaired, func(r record.RepairedRow) bool { return r.Row == b.Len() })
					b.Resize(len(b.FieldColumns))
					return 0, fault
				}
			}
			// The closing wrap is as long as the opening one.
			fields[count], columns[count], row.End = f, e.node.index, e.end+e.start-f.Origin
			count++
		}
		for ; events[i].kind == closed; i++ {
			place.Closes++
		}
		row.Next, place.FieldsEnd = uint32(events[i].origin()), uint32(count)
		b.Rows, b.Places, b.FieldColumns = append(b.Rows, row), append(b.Places, place), columns[:count]
	}
	b.Resize(count)
	return used, nil
}
