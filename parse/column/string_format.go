package column

import (
	"bytes"
	"encoding/base64"
	"net/mail"
	"net/url"
	"strings"

	"github.com/flatiron/flatiron/parse/scan"
)

var stringFormats = map[string]func([]byte) bool{"": nil, "email": isEmail, "uri": isURI, "uuid": isUUID, "binary": isBinary}

func isEmail(value []byte) bool {
	address, err := mail.ParseAddress(string(value))
	return err == nil && address.Address == string(value) && strings.Contains(address.Address[strings.LastIndexByte(address.Address, '@'):], ".")
}

func isURI(value []byte) bool {
	uri, err := url.Parse(string(value))
	return err == nil && uri.Scheme != "" && !bytes.ContainsAny(value, " <>\"{}|\\^`")
}

func isUUID(value []byte) bool {
	const shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"
	if len(value) != len(shape) {
		return false
	}
	for i, c := range value {
		if hex := scan.IsDigit(c) || c|0x20-'a' <= 'f'-'a'; shape[i] == '-' && c != '-' || shape[i] != '-' && !hex {
			return false
		}
	}
	return true
}

func isBinary(value []byte) bool {
	_, err := base64.StdEncoding.AppendDecode(nil, value)
	return err == nil
}
