package dev.hotloop.install;

import java.math.BigInteger;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPrivateKey;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A fresh key with its certificate, and their PEM forms. */
record Issued(KeyPair keys, X509Certificate certificate) {
    static Issued authority(String name) throws Exception {
        return make(null, name, "EC", 256);
    }

    /** This one's key must be an EC key. */
    Issued issue(String name, String algorithm, int bits) throws Exception {
        return make(this, name, algorithm, bits);
    }

    String certificatePem() throws Exception {
        return pem("CERTIFICATE", certificate.getEncoded());
    }

    String pkcs8() {
        return pem("PRIVATE KEY", keys.getPrivate().getEncoded());
    }

    String pkcs1() throws Exception {
        return pem("RSA PRIVATE KEY", info().parsePrivateKey());
    }

    String sec1() throws Exception {
        ECPrivateKey key = (ECPrivateKey) keys.getPrivate();
        int bits = key.getParams().getOrder().bitLength();
        return pem("EC PRIVATE KEY", new org.bouncycastle.asn1.sec.ECPrivateKey(bits, key.getS(), null, curve()));
    }

    String ecParameters() throws Exception {
        return pem("EC PARAMETERS", curve());
    }

    private ASN1Encodable curve() {
        return info().getPrivateKeyAlgorithm().getParameters();
    }

    private PrivateKeyInfo info() {
        return PrivateKeyInfo.getInstance(keys.getPrivate().getEncoded());
    }

    private static Issued make(Issued issuer, String name, String algorithm, int bits) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
        generator.initialize(bits);
        KeyPair keys = generator.generateKeyPair();
        X500Name subject = new X500Name("CN=" + name);
        int nameType = name.equals("127.0.0.1") ? GeneralName.iPAddress : GeneralName.dNSName;
        var signed = new JcaX509v3CertificateBuilder(
                        issuer == null
                                ? subject
                                : new X500Name(issuer.certificate
                                        .getSubjectX500Principal()
                                        .getName()),
                        BigInteger.valueOf(System.nanoTime()).abs(),
                        Date.from(Instant.now().minusSeconds(60)),
                        Date.from(Instant.now().plusSeconds(3600)),
                        subject,
                        keys.getPublic())
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(name.endsWith("authority")))
                .addExtension(
                        Extension.subjectAlternativeName, false, new GeneralNames(new GeneralName(nameType, name)))
                .build(new JcaContentSignerBuilder("SHA256withECDSA")
                        .build((issuer == null ? keys : issuer.keys).getPrivate()));
        return new Issued(keys, new JcaX509CertificateConverter().getCertificate(signed));
    }

    private static String pem(String label, ASN1Encodable content) throws Exception {
        return pem(label, content.toASN1Primitive().getEncoded());
    }

    private static String pem(String label, byte[] der) {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
    }
}
