package redisstore

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// timeout bounds one round trip, retries included.
const timeout = 2 * time.Second

// settings are the parts of a URL that are Rollcall's own. The rest is go-redis's.
type settings struct {
	hashTags bool
	replicas int
	caFile   string
	// checkEachHost checks a certificate against the address that was dialled, not the URL's host.
	checkEachHost bool
}

func dial(location string) (redis.UniversalClient, settings, error) {
	address, err := url.Parse(location)
	if err != nil || Misread(address) {
		return nil, settings{}, errors.New("the Redis URL is malformed; percent-encode any of @ / ? # % in a password")
	}
	own, err := takeSettings(address)
	if err != nil {
		return nil, own, err
	}
	var topology string
	address.Scheme, topology, _ = strings.Cut(address.Scheme, "+")
	var client redis.UniversalClient
	switch topology {
	case "":
		client, err = dialStandalone(address.String(), own)
	case "cluster":
		own.hashTags = true
		client, err = dialCluster(address.String(), own)
	case "sentinel":
		client, err = dialSentinel(address.String(), own)
	default:
		err = fmt.Errorf("%q is not one of cluster and sentinel", topology)
	}
	if err != nil && address.Query().Has("password") && strings.Contains(err.Error(), "unexpected option") {
		err = errors.New("an option is unknown; percent-encode any & in the password") // its name may be the password's end
	}
	if err != nil {
		return nil, own, fmt.Errorf("in the Redis URL: %w", err)
	}
	return client, own, nil
}

func takeSettings(address *url.URL) (own settings, err error) {
	query := address.Query()
	take := func(name, fallback string) string {
		defer query.Del(name)
		return cmp.Or(query.Get(name), fallback)
	}
	for name, flag := range map[string]*bool{"hashTags": &own.hashTags, "checkEachHost": &own.checkEachHost} {
		if *flag, err = strconv.ParseBool(take(name, "false")); err != nil {
			return own, fmt.Errorf("%s in the Redis URL must be true or false", name)
		}
	}
	if own.replicas, err = strconv.Atoi(take("replicas", "0")); err != nil || own.replicas < 0 {
		return own, errors.New("replicas in the Redis URL must be the number of replicas to wait for")
	}
	own.caFile = take("caFile", "")
	address.RawQuery = query.Encode()
	return own, nil
}

// trust says how TLS checks certificates.
func (s settings) trust(config *tls.Config) error {
	if s.checkEachHost && config != nil {
		config.ServerName = ""
	}
	if s.caFile == "" {
		return nil
	}
	if config == nil {
		return errors.New("caFile needs TLS: begin the URL with rediss")
	}
	certificates, err := os.ReadFile(s.caFile)
	if err != nil {
		return err
	}
	config.RootCAs = x509.NewCertPool()
	if !config.RootCAs.AppendCertsFromPEM(certificates) {
		return fmt.Errorf("%s holds no PEM certificate", s.caFile)
	}
	return nil
}

// protocol is RESP2, since under RESP3 go-redis peeks for push messages before every reply.
const protocol = 2

func dialStandalone(location string, own settings) (redis.UniversalClient, error) {
	options, err := redis.ParseURL(location)
	if err == nil {
		err = own.trust(options.TLSConfig)
	}
	if err != nil {
		return nil, err
	}
	options.ContextTimeoutEnabled, options.Protocol = true, protocol
	return redis.NewClient(options), nil
}

func dialCluster(location string, own settings) (redis.UniversalClient, error) {
	options, err := redis.ParseClusterURL(location)
	if err == nil {
		err = own.trust(options.TLSConfig)
	}
	if err != nil {
		return nil, err
	}
	if options.RouteByLatency || options.RouteRandomly || options.ReadOnly {
		return nil, errReplicaReads
	}
	options.ContextTimeoutEnabled, options.Protocol = true, protocol
	// A slot that is on the move answers TRYAGAIN, and each retry counts as a redirect.
	options.MaxRedirects = cmp.Or(options.MaxRedirects, 12)
	return redis.NewClusterClient(options), nil
}

func dialSentinel(location string, own settings) (redis.UniversalClient, error) {
	options, err := redis.ParseFailoverURL(location)
	if err == nil {
		err = own.trust(options.TLSConfig)
	}
	switch {
	case err != nil:
		return nil, err
	case options.MasterName == "":
		return nil, errors.New("name the master with ?master_name=")
	case options.RouteByLatency || options.RouteRandomly || options.ReplicaOnly:
		return nil, errReplicaReads
	}
	options.ContextTimeoutEnabled, options.Protocol = true, protocol
	return redis.NewFailoverClient(options), nil
}

var errReplicaReads = errors.New("reading from replicas would serve stale streaks; remove that option")

// Misread reports whether an unescaped / ? or # in a password has put part of it in the host's place.
func Misread(address *url.URL) bool {
	for name := range address.Query() {
		if strings.Contains(name, "@") {
			return true
		}
	}
	return address.Fragment != "" || strings.Contains(address.Path, "@")
}
