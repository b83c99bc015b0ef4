<?xml version="1.0" encoding="UTF-8"?>
<tileset name="cave" tilewidth="8" tileheight="8" columns="2">
 <image source="tiles.png" width="16" height="16"/>
 <tile id="0" type="Wall">
  <properties>
   <property name="solid" type="bool" value="true"/>
   <property name="traits" value="hard,cold"/>
  </properties>
 </tile>
 <tile id="1" class="Ladder">
  <properties>
   <property name="traits">cold</property>
  </properties>
 </tile>
 <tile id="2" type="Door">
  <properties>
   <property name="cost" type="int" value="200"/>
  </properties>
 </tile>
</tileset>
