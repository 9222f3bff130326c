<metatype:MetaData xmlns:metatype="http://www.osgi.org/xmlns/metatype/v1.2.0">
  <OCD id="widget" name="Widget">
    <AD id="drainSeconds" type="Integer" min="1" max="600" default="30"/>
    <AD id="route" type="String" default="virtual">
      <Option label="virtual" value="virtual"/>
      <Option label="direct" value="direct"/>
    </AD>
    <AD id="workspaces" type="String" cardinality="2147483647"/>
    <AD id="shared" type="Boolean" default="false"/>
    <AD id="label" type="String"/>
  </OCD>
  <Designate pid="hotloop.widget">
    <Object ocdref="widget"/>
  </Designate>
</metatype:MetaData>
