package dev.hotloop.connection;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.UUID;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.ExtensionsGenerator;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x509.V3TBSCertificateGenerator;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.util.IPAddress;

/** Makes the webhooks' certificate authority, and the hosts' certificates. Its first use loads Bouncy Castle. */
public final class Authority {
    /** Long, because an APIResourceSchema names the authority and cannot be changed. */
    private static final Duration LIFETIME = Duration.ofDays(20 * 365);

    /** The API server's clock may be behind. */
    private static final Duration BACKDATED = Duration.ofHours(1);

    private Authority() {}

    public static KeyStore.PrivateKeyEntry create(Instant now) throws GeneralSecurityException, IOException {
        KeyPair keys = newKeys();
        X500Name name = new X500Name("CN=hotloop-webhooks-" + UUID.randomUUID());
        ExtensionsGenerator extensions = new ExtensionsGenerator();
        extensions.addExtension(Extension.basicConstraints, true, new BasicConstraints(0));
        extensions.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
        V3TBSCertificateGenerator draft = draft(name, keys.getPublic(), extensions, now, LIFETIME);
        return new KeyStore.PrivateKeyEntry(keys.getPrivate(), sign(draft, name, keys.getPrivate()));
    }

    /**
     * A new key, with a server's certificate.
     *
     * @param authority has an EC or RSA key
     * @param hosts DNS names and IP addresses
     */
    public static KeyStore.PrivateKeyEntry issue(
            KeyStore.PrivateKeyEntry authority, List<String> hosts, Instant now, Duration lifetime)
            throws GeneralSecurityException, IOException {
        KeyPair keys = newKeys();
        GeneralName[] names = hosts.stream()
                .map(host ->
                        new GeneralName(IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host))
                .toArray(GeneralName[]::new);
        ExtensionsGenerator extensions = new ExtensionsGenerator();
        extensions.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
        extensions.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature));
        extensions.addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth));
        X500Name issuer = X500Name.getInstance(((X509Certificate) authority.getCertificate())
                .getSubjectX500Principal()
                .getEncoded());
        V3TBSCertificateGenerator draft =
                draft(new X500Name("CN=hotloop-host"), keys.getPublic(), extensions, now, lifetime);
        return new KeyStore.PrivateKeyEntry(keys.getPrivate(), sign(draft, issuer, authority.getPrivateKey()));
    }

    private static KeyPair newKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        return generator.generateKeyPair();
    }

    private static V3TBSCertificateGenerator draft(
            X500Name subject, PublicKey key, ExtensionsGenerator extensions, Instant now, Duration lifetime) {
        V3TBSCertificateGenerator draft = new V3TBSCertificateGenerator();
        draft.setSerialNumber(new ASN1Integer(new BigInteger(127, new SecureRandom())));
        draft.setSubject(subject);
        draft.setSubjectPublicKeyInfo(SubjectPublicKeyInfo.getInstance(key.getEncoded()));
        draft.setStartDate(new Time(Date.from(now.minus(BACKDATED))));
        draft.setEndDate(new Time(Date.from(now.plus(lifetime))));
        draft.setExtensions(extensions.generate());
        return draft;
    }

    private static Certificate[] sign(V3TBSCertificateGenerator draft, X500Name issuer, PrivateKey key)
            throws GeneralSecurityException, IOException {
        AlgorithmIdentifier algorithm = switch (key.getAlgorithm()) {
            case "EC" -> new AlgorithmIdentifier(X9ObjectIdentifiers.ecdsa_with_SHA256);
            case "RSA" -> new AlgorithmIdentifier(PKCSObjectIdentifiers.sha256WithRSAEncryption, DERNull.INSTANCE);
            default -> throw new GeneralSecurityException("An authority needs an EC or RSA key.");
        };
        draft.setIssuer(issuer);
        draft.setSignature(algorithm);
        TBSCertificate content = draft.generateTBSCertificate();
        Signature signature = Pem.signature(key);
        signature.initSign(key);
        signature.update(content.getEncoded());
        byte[] der = new org.bouncycastle.asn1.x509.Certificate(content, algorithm, new DERBitString(signature.sign()))
                .getEncoded();
        return new Certificate[] {
            CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der))
        };
    }
}
