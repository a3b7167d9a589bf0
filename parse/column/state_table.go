package column

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
)

const (
	printable = '~' - ' ' + 1
	// These keep a table quick to build, and tableBudget all those of a contract.
	mostStates, mostInstructions = 256, 1000
	tableBudget                  = 200_000
)

// A stateTable matches printable ASCII, with one step for each byte.
type stateTable struct {
	// next has a row for each state. State 0 can never match, and state 1 is the start.
	next    [][printable]uint8
	accepts []bool
}

// newStateTable returns nil for a pattern that is not plain, or too large for what is left of the budget.
func newStateTable(pattern string, budget *int) *stateTable {
	if *budget <= 0 {
		return nil
	}
	*budget -= mostInstructions / 10
	if p, program := new(stateTable), plainProgram(pattern); program != nil && p.tabulate(program, budget) {
		return p
	}
	return nil
}

// accept is false of all that is not printable ASCII.
func (p *stateTable) accept(value []byte) bool {
	state, next := uint8(1), p.next
	for _, c := range value {
		if c -= ' '; c >= printable {
			return false
		}
		state = next[state][c]
	}
	return p.accepts[state]
}

// plainProgram compiles a pattern that means the same to Go as to the general engine.
func plainProgram(source string) *syntax.Prog {
	for _, differs := range []string{"-[", "[:", "(?i", "(?U", `\Q`} {
		if strings.Contains(source, differs) {
			return nil
		}
	}
	parsed, err := syntax.Parse(source, syntax.Perl)
	if err != nil || len(source) > mostInstructions {
		return nil
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil || len(program.Inst) > mostInstructions || slices.ContainsFunc(program.Inst, func(in syntax.Inst) bool {
		return in.Op == syntax.InstEmptyWidth && syntax.EmptyOp(in.Arg)&^(syntax.EmptyBeginText|syntax.EmptyEndText) != 0
	}) {
		return nil
	}
	return program
}

// tabulate makes a state of each set of instructions that can be reached, unless there are too many.
func (p *stateTable) tabulate(program *syntax.Prog, budget *int) bool {
	states, numbers := [][]uint32{nil, {uint32(program.Start)}}, map[string]int{"[]": 0}
	for n := 0; n < len(states); n++ {
		var here syntax.EmptyOp
		if n == 1 {
			here = syntax.EmptyBeginText
		}
		p.accepts = append(p.accepts, slices.ContainsFunc(follow(program, states[n], here|syntax.EmptyEndText), func(in *syntax.Inst) bool { return in.Op == syntax.InstMatch }))
		p.next = append(p.next, [printable]uint8{})
		waiting, previous := follow(program, states[n], here), []uint32(nil)
		if *budget -= 1 + len(waiting); *budget < 0 {
			return false
		}
		for c := range rune(printable) {
			var targets []uint32
			for _, in := range waiting {
				if in.Op != syntax.InstMatch && in.MatchRune(' '+c) {
					targets = append(targets, in.Out)
				}
			}
			if c > 0 && slices.Equal(targets, previous) {
				p.next[n][c] = p.next[n][c-1]
				continue
			}
			previous = slices.Clone(targets)
			slices.Sort(targets)
			targets = slices.Compact(targets)
			key := fmt.Sprint(targets)
			if _, known := numbers[key]; !known {
				if len(states) == mostStates {
					return false
				}
				numbers[key], states = len(states), append(states, targets)
			}
			p.next[n][c] = uint8(numbers[key])
		}
	}
	return true
}

// follow returns the instructions that take a character or match, and are reached without taking one.
func follow(program *syntax.Prog, from []uint32, here syntax.EmptyOp) (reached []*syntax.Inst) {
	seen, stack := make([]bool, len(program.Inst)), slices.Clone(from)
	for len(stack) > 0 {
		at := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[at] {
			continue
		}
		seen[at] = true
		switch in := &program.Inst[at]; in.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, in.Out, in.Arg)
		case syntax.InstCapture, syntax.InstNop, syntax.InstEmptyWidth:
			if in.Op != syntax.InstEmptyWidth || syntax.EmptyOp(in.Arg)&^here == 0 {
				stack = append(stack, in.Out)
			}
		case syntax.InstFail:
		default:
			reached = append(reached, in)
		}
	}
	return reached
}
