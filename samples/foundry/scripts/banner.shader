models/banner/cloth
{
	cull none
	{
		map models/banner/cloth.png
		rgbGen lightingDiffuse
	}
}
