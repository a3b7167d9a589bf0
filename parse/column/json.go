package column

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/scan"
)

// A node is a JSON value that knows its place.
type node struct {
	// at is the offset of the value or, in an object, of its key.
	at        int
	key, path string
	// token is the value, or the delimiter that opens it.
	token    json.Token
	children []*node
}

const deepestJSON = 32

// A document reads JSON, and keeps the first thing that is wrong with it.
type document struct {
	text  []byte
	fault *ContractError
}

func (d *document) fail(n *node, format string, args ...any) {
	if d.fault != nil {
		return
	}
	before := d.text[:min(n.at, len(d.text))]
	d.fault = faultAt(n.path, format, args...)
	d.fault.Line, d.fault.Column = 1+count(before, '\n'), 1+utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
}

// parse returns nil if the text is not JSON.
func (d *document) parse() *node {
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(d.text, new(json.RawMessage))); bad {
		d.fail(&node{at: max(0, int(syntax.Offset)-1)}, "this is not JSON: %v", syntax)
		return nil
	}
	if at := scan.InvalidUTF8(d.text); at >= 0 {
		d.fail(&node{at: at}, "a contract must be saved as UTF-8")
		return nil
	}
	in, root := json.NewDecoder(bytes.NewReader(d.text)), new(node)
	in.UseNumber()
	root.at = d.nextAt(in)
	if d.parseValue(in, root, 0); d.fault != nil {
		return nil
	}
	return root
}

func (d *document) nextAt(in *json.Decoder) int {
	return len(d.text) - len(bytes.TrimLeft(d.text[in.InputOffset():], " \t\r\n,"))
}

func (d *document) token(in *json.Decoder, n *node) json.Token {
	token, err := in.Token()
	if err != nil && !errors.Is(err, io.EOF) {
		d.fail(n, "%v", err)
	}
	return token
}

func (d *document) parseValue(in *json.Decoder, n *node, depth int) {
	n.token = d.token(in, n)
	if !n.isObject() && !n.isArray() {
		return
	}
	if depth == deepestJSON {
		d.fail(&node{at: n.at}, "this is nested more than %d deep", deepestJSON)
	}
	seen := map[string]bool{}
	for d.fault == nil && in.More() {
		child := &node{at: d.nextAt(in)}
		if n.isObject() {
			child.key, _ = d.token(in, n).(string)
			// Long keys are cut, since every path below would repeat them.
			if child.path = fmt.Sprintf("%.40s", child.key); n.path != "" {
				child.path = n.path + "." + child.path
			}
			if seen[child.key] {
				d.fail(child, "is given twice")
			}
			seen[child.key] = true
		} else {
			child.path = n.path + "[" + strconv.Itoa(len(n.children)) + "]"
		}
		d.parseValue(in, child, depth+1)
		n.children = append(n.children, child)
	}
	d.token(in, n)
}

func (n *node) isObject() bool { return n.token == json.Delim('{') }
func (n *node) isArray() bool  { return n.token == json.Delim('[') }

// get returns nil if there is no such member.
func (n *node) get(key string) *node {
	for _, child := range n.children {
		if child.key == key {
			return child
		}
	}
	return nil
}

// closest returns the node at a path, or else the nearest one above it.
func (n *node) closest(path string) *node {
	for _, child := range n.children {
		if size := len(child.path); len(path) >= size && path[:size] == child.path && (len(path) == size || path[size] == '.' || path[size] == '[') {
			return child.closest(path)
		}
	}
	return n
}

func (d *document) members(n *node) []*node {
	if !n.isObject() {
		d.fail(n, "must be an object")
		return nil
	}
	return n.children
}

func (d *document) string(n *node) string {
	text, ok := n.token.(string)
	if !ok {
		d.fail(n, "must be a string")
	}
	return text
}

func (d *document) bool(n *node) bool {
	value, ok := n.token.(bool)
	if !ok {
		d.fail(n, "must be true or false")
	}
	return value
}

func (d *document) count(n *node) int { return int(d.number(n, 1<<30)) }

func (d *document) number(n *node, most int64) int64 {
	text, _ := n.token.(json.Number)
	value, err := text.Int64()
	if err != nil || value < 0 || value > most {
		d.fail(n, "must be a whole number from 0 to %d", most)
	}
	return value
}

// listOf never returns nil, since an empty list differs from none.
func listOf[T any](d *document, n *node, read func(*node) T) []T {
	list := []T{}
	if !n.isArray() {
		d.fail(n, "must be an array")
		return list
	}
	for _, item := range n.children {
		list = append(list, read(item))
	}
	return list
}
