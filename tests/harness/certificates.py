"""The files of a TLS Secret, from an authority that is made anew each time."""

import ipaddress
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PEM = serialization.Encoding.PEM


def write_certificate(folder, *hosts):
    signer, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    issuer, subject = (x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, each)]) for each in ("tests", hosts[0]))
    names = [x509.IPAddress(ipaddress.ip_address(each)) if each[0].isdigit() else x509.DNSName(each) for each in hosts]

    def signed(name, own, *extensions):
        now = datetime.now(UTC)
        builder = x509.CertificateBuilder(issuer, name, own.public_key(), x509.random_serial_number())
        builder = builder.not_valid_before(now - timedelta(hours=1)).not_valid_after(now + timedelta(days=1))
        identifiers = (
            x509.SubjectKeyIdentifier.from_public_key(own.public_key()),
            x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()),
        )
        for each in (*extensions, *identifiers):
            builder = builder.add_extension(each, critical=isinstance(each, x509.BasicConstraints))
        return builder.sign(signer, hashes.SHA256()).public_bytes(PEM)

    signs_certificates = x509.KeyUsage(*(at == 5 for at in range(9)))
    files = {
        "ca.crt": signed(issuer, signer, x509.BasicConstraints(ca=True, path_length=0), signs_certificates),
        "tls.crt": signed(subject, key, x509.SubjectAlternativeName(names)),
        "tls.key": key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()),
    }
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
