-- Who is behind each e-mail address, in lower case. `issuer` and `subject` are NULL until its first sign-in.
CREATE TABLE identities (
    email {key} PRIMARY KEY,
    user_name TEXT NOT NULL,
    issuer {key},
    subject {key},
    UNIQUE (issuer, subject)
) {clustered};

-- What `login` gets in place of a key. `renewal` is the provider's refresh token, encrypted under the sign-in's own
-- secret, which is not stored. `renewing_until` keeps two servers from spending one refresh token.
CREATE TABLE sign_ins (
    hash {bytes} PRIMARY KEY,
    id {key} NOT NULL,
    email {key} NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    renewing_until BIGINT NOT NULL,
    renewal {bytes}
) {clustered};
